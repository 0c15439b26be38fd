"""What is learned from a whole study. It is small, and is all that judging one item needs."""

from msgspec import Struct


class Rates(Struct, frozen=True):
    # How often someone gives what is there, and how often what is not.
    hit: float = 0.75
    stray: float = 0.05


class Trust(Struct, frozen=True):
    """One annotator's record on the items that someone else answered too. It counts marked words or listed concepts."""

    rates: Rates
    items: int
    given: int
    # Expected counts: of what they gave, how much is right, and how much there was to find.
    right: float
    findable: float

    @property
    def precision(self) -> float | None:
        return self.right / self.given if self.given else None

    @property
    def recall(self) -> float | None:
        return self.right / self.findable if self.findable else None

    @property
    def f1(self) -> float | None:
        return 2 * self.right / total if (total := self.given + self.findable) else None


class Model(Struct, frozen=True):
    annotators: dict[str, Trust] = {}
    # The rates of someone who has no record.
    typical: Rates = Rates()
    # The chance that a word is in a mention, or that a concept belongs, before its votes are seen.
    prior: float = 0.15
    word_priors: dict[str, float] = {}

    def rates(self, annotator: str) -> Rates:
        return self.annotators[annotator].rates if annotator in self.annotators else self.typical


class Fit(Struct, frozen=True):
    marked: Model = Model()
    listed: Model = Model()
    # How often each annotator chose as the others did, among labels, concepts and attributes.
    concordance: dict[str, float] = {}

    @property
    def is_of_marks(self) -> bool:
        """Whether the study is mainly of spans. A few mentions that lost theirs do not make it one of lists."""
        marked, listed = (
            sum(trust.given for trust in model.annotators.values()) for model in (self.marked, self.listed)
        )
        return marked > listed

    @property
    def unit(self) -> str:
        return "words" if self.is_of_marks else "concepts"

    def ranking(self) -> list[tuple[str, Trust]]:
        """The annotators' records, with the most reliable first."""
        records = (self.marked if self.is_of_marks else self.listed).annotators
        return sorted(records.items(), key=lambda record: -(record[1].f1 or 0))
