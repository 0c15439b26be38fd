"""The Django app. Only it knows the database or serves HTTP."""
