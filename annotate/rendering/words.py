"""What the pages call things."""

RULE_NAMES = {
    "half": "at least half of the annotators",
    "majority": "more than half of the annotators",
    "all": "all of the annotators",
    "reliability": "annotators weighed by their reliability",
    "any": "any annotator",
    **{str(votes): f"at least {votes} annotators" for votes in range(2, 7)},
}
DEEDS_DONE = {"accept": "accepted", "refuse": "refused", "reword": "reworded", "edit": "edited", "merge": "merged"}
VERDICT_NAMES = {"accept": "Accepted", "reject": "Rejected", "pick": "Picked", "change": "Edited", "add": "Added"}
RATIO_NAMES = {"recall": "Recall", "precision": "Precision", "weak_precision": "Weak precision"}
WORKBENCH_KEYS = {
    "← → ↑ ↓": "Move by a word or a line. With Shift, take more.",
    "Enter": "Mark those words. In the picker, link the concept; with Shift, go on to link another.",
    "1 … 9": "Mark with that label, or give it to the selected mention",
    "N P": "Select the next or the previous mention",
    "C": "Link a concept to it",
    "A S D F": "Change its attributes, in their order",
    ", .": "Move its end by a word. With Alt, by a character.",
    "< >": "Move its start",
    "W": "Change its words to the next that you take",
    "+": "Add the next words as another piece of it",
    "R": "Repeat it wherever the same words stand",
    "Delete": "Delete it",
    "Esc": "Close the picker, or select nothing",
    "Ctrl+Z Ctrl+Y": "Undo, redo",
    "0 U M": "Nothing here; unsure; write a note",
    "Ctrl+Enter": "Submit, and show the next item",
    "X": "Skip the item",
    "[ ]": "Go back, or forward again",
}


def rule_name(rule: str) -> str:
    return RULE_NAMES.get(rule, f"at least {rule} annotators")
