"""Terminologies: read a source, compile it to one immutable file, and look things up in that."""
