"""All that an analysis may read. From the database, a bundle or files, it gives the same figures."""

from array import array
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from msgspec import Struct

from corpus.documents import Answers, Mention
from corpus.traces import Trace
from evaluation.failures.causes import Resorting
from vocabulary.adjustments import Adjustments
from vocabulary.lookup import Vocabulary


class Output(Struct, frozen=True, omit_defaults=True):
    """What one run made of one item."""

    mentions: list[Mention] = []
    # All that was found, where the run's adjustments changed it.
    unadjusted: list[Mention] | None = None
    # Why there is no answer. Such an item is never scored.
    failure: str = ""
    trace: Trace | None = None
    # Of a trained recognizer: "text" or "id", if that shows this item to be among those that it learned from.
    trained_on: str = ""
    # The places in the gold of the mentions whose words were marked in its training.
    seen_gold: tuple[int, ...] = ()


class GivenAnswer(Struct, frozen=True, omit_defaults=True):
    """One annotator's answer to an item in one round."""

    annotator: str
    round: int
    typed: list[Mention]
    # Where cleaning changed it.
    cleaned: list[Mention] | None = None
    excluded: bool = False
    # Given after the annotator could see the item's gold.
    informed: bool = False


class StudyItem(Struct, frozen=True, omit_defaults=True):
    position: int
    id: str
    text: str
    # With its group, genre, split and source document, where it has them.
    meta: dict[str, Any] = {}
    gold: list[Mention] = []
    # The answers that vote, under pseudonyms.
    typed: Answers = {}
    cleaned: Answers = {}
    # The cleaned answers from before any feedback, where those are not the ones that vote.
    independent: Answers | None = None
    # By run number. A run that is older than the item is absent.
    outputs: dict[int, Output] = {}
    # The round of the answers that vote. Where there is more to tell, `history` has every answer instead, oldest first.
    round: int = 1
    history: list[GivenAnswer] = []


class RunFacts(Struct, frozen=True, omit_defaults=True):
    number: int
    # What the tables call it.
    name: str
    recognizer: str = ""
    options: dict[str, bool] | None = None
    adjustments: Adjustments = Adjustments()
    # Whether its model learned from marked mentions, so that some of the gold's are seen and the rest unseen.
    learned_mentions: bool = False
    # What was frozen for it, by genre. A genre that is absent keeps `adjustments`.
    frozen: dict[str, Adjustments] | None = None
    # What changed after the test results were first shown, if anything did.
    post_hoc: str = ""

    @property
    def is_frozen_otherwise(self) -> bool:
        """Then tuning's held-out figures are not those of the run as it was run."""
        return any(settings != self.adjustments for settings in (self.frozen or {}).values())


class Setting(Struct, frozen=True, omit_defaults=True):
    """What holds for the whole of the material."""

    task: str = "list"
    rule: str = ""
    runs: list[RunFacts] = []
    # True until a study's settings are frozen. `evaluation.splits.on_equal_terms` honours it.
    hides_test: bool = False
    # What people have approved: clusters beside the release's, and for each genre the blocks that tuning may use.
    clusters: list[tuple[str, ...]] = []
    blocks: dict[str, Adjustments] = {}
    # The oldest first.
    resortings: list[Resorting] = []
    # For each background question, the answers by pseudonym, without any that would point to one person.
    backgrounds: dict[str, dict[str, str]] = {}


@dataclass(frozen=True)
class Material:
    setting: Setting
    # The items in the order of their positions, afresh for each call. They may not fit in memory together.
    items: Callable[[], Iterator[StudyItem]]
    # The release's, and each run's by its number.
    vocabulary: Vocabulary | None
    run_vocabularies: dict[int, Vocabulary | None]


class Tags:
    """The items behind each figure, so that a number on a page can open them."""

    def __init__(self) -> None:
        self.positions: defaultdict[str, array[int]] = defaultdict(lambda: array("I"))

    def add(self, tag: str, position: int) -> None:
        tagged = self.positions[tag]
        if not tagged or tagged[-1] != position:
            tagged.append(position)
