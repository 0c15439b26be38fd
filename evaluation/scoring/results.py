"""What scoring gives. Runs are keyed by their names, which differ."""

from msgspec import Struct

from evaluation.intervals import Estimate
from evaluation.scores import Score, Tally
from evaluation.scoring.resampling import Difference

# For each run, and each level.
ByRun = dict[str, dict[str, Score]]


class Exposure(Struct, frozen=True):
    """How much of the scored material a run's model had seen."""

    same_text: int = 0
    # Items with another text, whose id or source document was in training: a title, a sentence or a revised copy.
    same_id: int = 0
    other_items: dict[str, Score] = {}
    # By level, against only the gold mentions whose words were never marked in training.
    unseen_recall: dict[str, Estimate] = {}
    unseen_counts: dict[str, Tally] = {}


class ScoredItem(Struct, frozen=True):
    position: int
    exact: Tally
    partial: Tally


class RunScores(Struct, frozen=True):
    number: int
    name: str
    scores: dict[str, Score]
    # Empty where there are no clusters.
    without_clusters: dict[str, Score] = {}
    failed_items: int = 0
    # Those that came into the study after the run.
    later_items: int = 0
    training: Exposure | None = None
    post_hoc: str = ""
    first_items: list[ScoredItem] = []
    is_frozen_otherwise: bool = False


class Part(Struct, frozen=True):
    """One split, group, genre or semantic type."""

    name: str
    items: int
    runs: ByRun


class Breakdown(Struct, frozen=True):
    parts: list[Part]
    # The smallest parts, where there are too many.
    left_out: int = 0


class Judge(Struct, frozen=True):
    """One annotator, or all of them, against the others' consensus, and each run against that same consensus."""

    name: str
    items: int
    scores: dict[str, Score]
    runs: ByRun


class Ceiling(Struct, frozen=True):
    rule: str
    # The items that several annotators answered. `everyone.items` is smaller if a sample of them was taken.
    eligible_items: int
    everyone: Judge
    annotators: list[Judge]
    annotators_left_out: int = 0
    # Of the items in `everyone`: those with one other annotator, and those with several who must all agree.
    items_with_one_other: int = 0
    items_needing_all: int = 0


class Scoring(Struct, frozen=True):
    # Those that every run answered. Every figure is of these.
    items: int = 0
    hidden_items: int = 0
    # The levels that suit the task. Breakdowns and comparisons are at these.
    levels: list[str] = []
    clusters: int = 0
    systems: list[RunScores] = []
    # Each run that answered no item, and why.
    unscored_runs: dict[str, str] = {}
    differences: list[Difference] = []
    by: dict[str, Breakdown] = {}
    ceiling: Ceiling | None = None
