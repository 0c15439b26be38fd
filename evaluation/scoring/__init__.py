"""Several runs against one gold: breakdowns, paired tests, the human ceiling, and what a model had seen."""
