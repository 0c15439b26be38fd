"""What tuning gives."""

from msgspec import Struct

from evaluation.scores import Tally
from evaluation.scoring.resampling import Difference
from evaluation.scoring.results import ByRun
from vocabulary.adjustments import Adjustments


class Trial(Struct, frozen=True):
    """Some settings, and their pooled scores on the tuning items."""

    name: str
    adjustments: Adjustments
    counts: Tally
    precision: float | None
    recall: float | None
    f1: float | None
    # Its F1 is the highest of its table, to a tenth of a point. The first such trial is the one taken.
    is_best: bool = False


class ProposedBlock(Struct, frozen=True):
    concept: str
    name: str
    # Empty to block the concept whatever its words.
    words: str
    # The tuning items in which it is a false positive, and those in which it is right.
    wrong: int
    right: int
    tag: str


class ProposedCluster(Struct, frozen=True):
    # A gold concept, and the one that was found in its place.
    concepts: tuple[str, str]
    names: tuple[str, str]
    shared_name: str
    items: int
    tag: str


class TunedRun(Struct, frozen=True):
    number: int
    name: str
    level: str
    # What the held-out items are scored with: the frozen settings, or else the best of the ladder.
    chosen: Adjustments
    is_frozen: bool = False
    post_hoc: str = ""
    # Empty where no threshold changes anything.
    sweep: list[Trial] = []
    ladder: list[Trial] = []
    # The ladder's rung of types is the best of these.
    frequent_types: list[Trial] = []
    blocks: list[ProposedBlock] = []
    clusters: list[ProposedCluster] = []


class HeldOut(Struct, frozen=True):
    split: str
    items: int
    runs: ByRun
    differences: list[Difference]
    # For each run whose model was trained on some of these items, how many.
    trained_on: dict[str, int]
    tag: str


class TunedGenre(Struct, frozen=True):
    name: str
    tuning_items: int
    tag: str
    runs: list[TunedRun]
    held_out: list[HeldOut]
    trained_on: dict[str, int]


class Tuning(Struct, frozen=True):
    # Without splits, every item is tuned on and none is held out.
    has_splits: bool = False
    hidden_items: int = 0
    levels: list[str] = []
    genres: list[TunedGenre] = []
    genres_left_out: int = 0
    # Each split that several genres have, pooled over them, with every item under its own genre's settings.
    all_genres: list[HeldOut] = []
    # The position of the first hidden item. A run that is older than it has no test results to show.
    first_hidden: int = 0
