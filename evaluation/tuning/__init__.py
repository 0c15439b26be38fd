"""Choosing a run’s settings on train, for each genre, from the mentions that it stored before any adjustment."""
