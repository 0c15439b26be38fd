from django.db import models
from django.db.models.lookups import Exact
from django.utils import timezone

from annotate.models.fields import ValueField
from corpus.documents import Mention


class Answer(models.Model):
    """One annotator's work on one item in one round. Only its submitted revision votes."""

    class Holds(models.TextChoices):
        EMPTY = "empty"
        MENTIONS = "mentions"
        NOTHING_HERE = "nothing here"

    class State(models.TextChoices):
        OPEN = "open"
        SUBMITTED = "submitted"
        SKIPPED = "skipped"
        # Left untouched until it went back to the pool.
        LAPSED = "lapsed"

    round = models.ForeignKey("Round", models.CASCADE, related_name="answers", db_index=False)
    item = models.ForeignKey("Item", models.PROTECT, related_name="answers", db_index=False)
    annotator = models.ForeignKey("Member", models.PROTECT, related_name="answers", db_index=False)
    latest = models.ForeignKey("Revision", models.RESTRICT, null=True, related_name="+")
    submitted = models.ForeignKey("Revision", models.RESTRICT, null=True, related_name="+")
    # What had been submitted when the first informed revision was saved. Revisions go only with their answer.
    before_feedback = models.ForeignKey(
        "Revision", models.DO_NOTHING, null=True, related_name="+", db_index=False, db_constraint=False
    )
    # What the latest revision holds.
    holds = models.CharField(max_length=20, choices=Holds, default=Holds.EMPTY)
    active_ms = models.PositiveBigIntegerField(default=0)
    state = models.CharField(max_length=10, choices=State, default=State.OPEN)
    touched_at = models.DateTimeField(default=timezone.now)
    # It has a note, or its annotator is unsure, and no coordinator has dealt with that.
    needs_reply = models.BooleanField(default=False)
    imported_in = models.ForeignKey("Import", models.PROTECT, null=True, related_name="answers")

    # The answers of an import are hidden until it has finished.
    VISIBLE = models.Q(imported_in=None) | models.Q(imported_in__finished_at__isnull=False)
    WITH_FEEDBACK = models.Q(round__feedback__isnull=False, submitted__isnull=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["item", "annotator", "round"], name="one_answer_each")]
        indexes = [
            models.Index(fields=["annotator", "round", "state"]),
            models.Index(fields=["round", "state", "touched_at"]),
            models.Index(fields=["round"], condition=models.Q(needs_reply=True), name="answers_that_need_a_reply"),
        ]

    @property
    def independent(self) -> "Revision | None":
        """The last revision that was submitted without sight of the item's gold."""
        return self.before_feedback if self.submitted and self.submitted.informed else self.submitted


def answers_to(item: int | models.OuterRef, **whose: int) -> models.QuerySet[Answer]:
    """Of some annotator or round, but found through the item, which has only a few.

    PostgreSQL takes a round or an annotator that is newer than its statistics to have one answer, and would read them
    all. Adding zero keeps it from their indexes.
    """
    return Answer.objects.filter(*(Exact(models.F(field) + 0, pk) for field, pk in whose.items()), item=item)


class Revision(models.Model):
    """One save. It is never changed."""

    answer = models.ForeignKey(Answer, models.CASCADE, related_name="revisions", db_index=False)
    number = models.PositiveIntegerField()
    # Given after the annotator could see this item's gold. It votes, but is left out of agreement.
    informed = models.BooleanField(default=False)
    typed = models.TextField(blank=True)
    mentions = ValueField(list[Mention])
    nothing_here = models.BooleanField()
    unsure = models.BooleanField(default=False)
    note = models.TextField(blank=True)
    # The number of the guidelines in force, or 0 for an imported answer.
    guideline = models.PositiveIntegerField(default=0)
    # The open page that sent it, that page's count of edits, and the active time that it had spent on the item.
    writer = models.CharField(max_length=40)
    sequence = models.PositiveIntegerField(default=0)
    active_ms = models.PositiveIntegerField(default=0)
    saved_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["answer", "number"], name="one_revision_for_each_number")]
