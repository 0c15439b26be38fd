import msgspec
from django.db import models

from annotate.models.fields import ValueField
from corpus.documents import Answers, Mention, Span
from evaluation.adjudication import Outcome, Ruling
from evaluation.cleaning import Change
from evaluation.rulings import Docket


class Derived(msgspec.Struct, frozen=True):
    """Everything that follows from an item's answers and decisions."""

    # The revisions that were read, and their mentions under the annotators' pseudonyms.
    revisions: list[int] = []
    typed: Answers = {}
    cleaned: Answers = {}
    changes: list[Change] = []
    outcomes: list[Outcome] = []
    gold: list[Mention] = []
    # The cleaned answers from before any feedback, where those are not the ones that vote.
    independent: Answers | None = None
    # The lines that cleaning left as typed in spite of a proposal or a verdict, and its steps on `independent`.
    held: list[Change] = []
    independent_changes: list[Change] = []

    @property
    def cleaning_lines(self) -> list[Change]:
        return self.independent_changes + self.changes + self.held

    @property
    def rulings(self) -> list[Ruling]:
        return sorted((ruling for outcome in self.outcomes for ruling in outcome.rulings), key=lambda ruling: ruling.id)

    @property
    def unsettled_spans(self) -> set[tuple[Span, ...]]:
        """Those left out of the gold only because nobody has chosen among their versions."""
        return {v.mention.spans for o in self.outcomes if o.is_open and not o.gold for v in o.candidate.versions}


class Consensus(models.Model):
    """The stored result for one answered item. It can always be computed again."""

    item = models.OneToOneField("Item", models.CASCADE, primary_key=True, related_name="consensus")
    study = models.ForeignKey("Study", models.CASCADE, related_name="consensus", db_index=False)
    position = models.PositiveIntegerField()
    # The study's `rules_version` for which this holds, or 0 once the item's answers or decisions change.
    fresh_for = models.PositiveIntegerField(default=0)
    # Counts those changes, so that a result computed before one of them is never stored after it.
    invalidations = models.PositiveIntegerField(default=0)
    derived = ValueField(Derived, default=Derived)
    # Of the cleaned answers and the vocabulary, to tell when there is something new to learn reliability from.
    votes_digest = models.BigIntegerField(default=0)

    # Counted from `derived`, for sums and filters.
    voters = models.PositiveIntegerField(default=0)
    cleaning_changes = models.PositiveIntegerField(default=0)
    gold_mentions = models.PositiveIntegerField(default=0)
    open_disputes = models.PositiveIntegerField(default=0)
    flagged_decisions = models.PositiveIntegerField(default=0)

    class Meta:
        indexes = [models.Index(fields=["study", "fresh_for"]), models.Index(fields=["study", "position"])]

    @property
    def docket(self) -> Docket:
        return Docket(self.item.text, self.derived.outcomes, len(self.derived.typed))
