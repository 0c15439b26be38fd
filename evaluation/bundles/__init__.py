"""A bundle: all that the analyses read, written out as one zip, so that anyone can recompute the figures."""
