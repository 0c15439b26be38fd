"""The compiled file: making it, and reading it where it lies."""
