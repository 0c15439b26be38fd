"""Terminologies. `sources` reads them, `compiled` makes one immutable file of them, and `lookup` answers from it."""
