"""The Recognizers step: starting runs, reading them, and asking why."""
