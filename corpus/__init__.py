"""Documents and mentions, their words, and the files that hold them."""
