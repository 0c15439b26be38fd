"""What the pages call things."""

RULE_NAMES = {
    "half": "at least half of the annotators",
    "majority": "more than half of the annotators",
    "all": "all of the annotators",
    "any": "any annotator",
    **{str(votes): f"at least {votes} annotators" for votes in range(2, 7)},
}
RATIO_NAMES = {"recall": "Recall", "precision": "Precision", "weak_precision": "Weak precision"}
