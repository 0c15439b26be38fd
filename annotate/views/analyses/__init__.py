"""The Results pages: a tab for each analysis, the items behind its figures, and its downloads."""
