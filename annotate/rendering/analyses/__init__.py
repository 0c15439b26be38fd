"""Every analysis, in the order of the tabs and of the report. A new one is a module here and a line in `ANALYSES`."""

from typing import Any

from annotate.rendering.analyses import agreement, corpus, failures, people, scores, tuning
from annotate.rendering.analyses.analysis import Analysis

ANALYSES: dict[str, Analysis[Any]] = {
    "corpus": corpus.ANALYSIS,
    "agreement": agreement.ANALYSIS,
    "people": people.ANALYSIS,
    "scores": scores.ANALYSIS,
    "tuning": tuning.ANALYSIS,
    "failures": failures.ANALYSIS,
}
