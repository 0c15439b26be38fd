import msgspec
from django.db import models

from annotate.models.consensus import Derived
from annotate.models.fields import ValueField
from annotate.models.jobs import JobResult
from annotate.models.schemes import Attribute
from corpus.documents import Document
from evaluation.consensus.reliability.fits import Fit
from evaluation.material import GivenAnswer


class ReleaseSummary(msgspec.Struct, frozen=True):
    rule: str = ""
    # What the rule `reliability` had learned.
    fit: Fit | None = None
    cleaning_rules: list[str] = []
    # Whether every correction that was applied has a second person's confirmation.
    confirms_cleaning: bool = False
    guideline: int = 0
    labels: list[str] = []
    attributes: list[Attribute] = []
    annotators: list[str] = []
    # The reason for each, by pseudonym.
    exclusions: dict[str, str] = {}
    # For each background question, the answers by pseudonym, without any that would point to one person.
    backgrounds: dict[str, dict[str, str]] = {}
    items: int = 0
    unanswered_items: int = 0
    items_with_one_voter: int = 0
    gold_mentions: int = 0
    open_disputes: int = 0
    # The mentions on which a decision held.
    decided: int = 0
    # SHA-256 of the gold as JSON Lines.
    checksum: str = ""
    # The file, for gold that was made elsewhere. Such a release has no answers.
    imported_from: str = ""


class Release(JobResult):
    """A frozen, numbered gold corpus, with everything that produced it."""

    study = models.ForeignKey("Study", models.CASCADE, related_name="releases")
    number = models.PositiveIntegerField(null=True)
    study_version = models.PositiveBigIntegerField(default=0)
    vocabulary = models.ForeignKey("StudyVocabulary", models.PROTECT, null=True, related_name="+")
    summary = ValueField(ReleaseSummary, default=ReleaseSummary)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["study", "number"], name="one_release_for_each_number")]


class ReleaseItem(models.Model):
    release = models.ForeignKey(Release, models.CASCADE, related_name="rows", db_index=False)
    item = models.ForeignKey("Item", models.PROTECT, related_name="+")
    position = models.PositiveIntegerField()
    derived = ValueField(Derived)
    # The round of the answers that vote. Where there is more to tell, `history` has every answer instead.
    round = models.PositiveSmallIntegerField(default=1, db_default=1)
    history = ValueField(list[GivenAnswer], null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["release", "position"], name="each_item_once_in_a_release")]

    def gold_document(self) -> Document:
        return self.item.content.with_gold(self.derived.gold, len(self.derived.typed))
