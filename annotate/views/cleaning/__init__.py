"""The cleaners' pages."""
