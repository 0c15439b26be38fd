from django.db import models

from annotate.models.fields import ValueField
from corpus.documents import Mention


class Round(models.Model):
    study = models.ForeignKey("Study", models.CASCADE, related_name="rounds")
    number = models.PositiveSmallIntegerField()
    closed_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["study", "number"], name="one_round_for_each_number")]


class Answer(models.Model):
    """One annotator's work on one item in one round. Only its submitted revision votes."""

    class Holds(models.TextChoices):
        EMPTY = "empty"
        MENTIONS = "mentions"
        NOTHING_HERE = "nothing here"

    round = models.ForeignKey(Round, models.CASCADE, related_name="answers")
    item = models.ForeignKey("Item", models.PROTECT, related_name="answers", db_index=False)
    annotator = models.ForeignKey("Member", models.PROTECT, related_name="answers")
    latest = models.ForeignKey("Revision", models.RESTRICT, null=True, related_name="+")
    submitted = models.ForeignKey("Revision", models.RESTRICT, null=True, related_name="+")
    # What the latest revision holds.
    holds = models.CharField(max_length=20, choices=Holds, default=Holds.EMPTY)
    active_ms = models.PositiveBigIntegerField(default=0)
    imported_in = models.ForeignKey("Import", models.PROTECT, null=True, related_name="answers")

    # The answers of an import are hidden until it has finished.
    VISIBLE = models.Q(imported_in=None) | models.Q(imported_in__finished_at__isnull=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["item", "annotator", "round"], name="one_answer_each")]


class Revision(models.Model):
    """One save. It is never changed."""

    answer = models.ForeignKey(Answer, models.CASCADE, related_name="revisions", db_index=False)
    number = models.PositiveIntegerField()
    typed = models.TextField(blank=True)
    mentions = ValueField(list[Mention])
    nothing_here = models.BooleanField()
    # The open page that sent it, that page's count of edits, and the active time that it had spent on the item.
    writer = models.CharField(max_length=40)
    sequence = models.PositiveIntegerField(default=0)
    active_ms = models.PositiveIntegerField(default=0)
    saved_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["answer", "number"], name="one_revision_for_each_number")]
