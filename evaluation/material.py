"""All that an analysis may read. From the database, a bundle or files, it gives the same figures."""

from array import array
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from msgspec import Struct

from corpus.documents import Answers, Mention
from corpus.traces import Trace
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


class RunFacts(Struct, frozen=True, omit_defaults=True):
    number: int
    # What the tables call it.
    name: str
    recognizer: str = ""
    options: dict[str, bool] | None = None
    adjustments: Adjustments = Adjustments()


class Setting(Struct, frozen=True, omit_defaults=True):
    """What holds for the whole of the material."""

    task: str = "list"
    rule: str = ""
    runs: list[RunFacts] = []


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
