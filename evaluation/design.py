"""How a release and its runs came about, as far as the study's records tell. The methods are written from this."""

from collections import Counter
from datetime import date

from msgspec import Struct
from msgspec.structs import replace

from vocabulary.adjustments import Adjustments
from vocabulary.concepts import Origin
from vocabulary.subsets import Subset


class Query(Struct, frozen=True):
    # Empty for records that were fetched by their PMIDs.
    terms: str
    date: str
    hits: int
    taken: int


class TextSource(Struct, frozen=True):
    """One import. `items` counts those of its items that are in the release."""

    items: int
    queries: list[Query]
    part: str
    # The size of a random sample, and the shares of a random split.
    sample: int | None
    split: tuple[float, float, float] | None
    within_groups: bool
    seed: int


class RoundDesign(Struct, frozen=True):
    number: int
    # As planned: how many annotators an item went to, or None for everyone, and the percentage that went to two.
    overlap: int | None
    doubled: int
    shuffled: bool
    # Of its answers, those that vote, and those among them that came in files.
    answers: int
    imported_answers: int


class Annotation(Struct, frozen=True):
    annotators: int
    simulated: int
    # For each question, how many gave each answer. One that would point to one person is left out.
    backgrounds: dict[str, dict[str, int]]
    practised: int
    excluded: int
    exclusion_reasons: list[str]
    rounds: list[RoundDesign]
    guidelines: list[int]
    labels: list[str]
    attributes: list[str]
    # For each number of voters, how many items had it.
    voters: dict[int, int]
    # Given after the annotator could see the item's gold.
    informed_answers: int
    linking_annotators: int


class Cleaning(Struct):
    rules: list[str] = []
    # The typed lines, those that changed, those on which a person's word held, and of these the confirmed.
    lines: int = 0
    changed: int = 0
    corrected: int = 0
    confirmed: int = 0
    # The lines with a doubtful proposal that was not made, because no verdict on it held.
    undecided: int = 0


class Adjudication(Struct):
    adjudicators: int = 0
    disputes: int = 0
    open_disputes: int = 0
    # The decisions that held, by verdict.
    verdicts: dict[str, int] = {}


class VocabularyFacts(Struct, frozen=True):
    name: str
    origins: list[Origin]
    concepts: int
    subset: Subset
    added_names: int
    clusters: int


class RunDesign(Struct, frozen=True):
    number: int
    recognizer: str
    is_imported: bool
    # By their titles.
    switches: dict[str, bool]
    adjustments: Adjustments
    model: str
    # Where it is not the release's. Its own clusters are left out, because no score uses them.
    vocabulary: VocabularyFacts | None
    failed_items: int
    # As in `RunFacts`.
    frozen: dict[str, Adjustments] | None
    post_hoc: str


class Design(Struct, frozen=True):
    study: str
    is_demo: bool
    task: str
    release: int
    frozen_on: date
    checksum: str
    items: int
    unanswered_items: int
    genres: dict[str, int]
    splits: dict[str, int]
    sources: list[TextSource]
    # None for gold that was made elsewhere.
    annotation: Annotation | None
    cleaning: Cleaning
    rule: str
    adjudication: Adjudication
    vocabulary: VocabularyFacts | None
    runs: list[RunDesign]
    # Of a release with test items: whether the runs' results on them are still hidden.
    hides_test: bool
    # Of a release with test items: whether test results could be seen before it was made.
    released_after_test: bool = False
    # Those that the study has beside the release's. Every run is scored under both.
    later_clusters: int = 0
    # For the codes that a subset or a filter names.
    type_names: dict[str, str] = {}

    def for_publishing(self) -> "Design":
        """A coordinator's reason for an exclusion is free text, and may name the person."""
        return replace(self, annotation=self.annotation and replace(self.annotation, exclusion_reasons=[]))


def most_first(counts: Counter[str]) -> dict[str, int]:
    return dict(sorted(counts.items(), key=lambda entry: (-entry[1], entry[0])))
