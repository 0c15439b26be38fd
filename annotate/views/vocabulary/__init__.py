"""The pages of a study's vocabulary."""
