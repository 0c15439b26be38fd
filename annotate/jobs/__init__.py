"""The work that is too long for a request, and the machinery that sees each job end and commit once."""
