import msgspec
from django.db import models

from annotate.models.fields import ValueField
from annotate.models.jobs import JobResult
from evaluation.agreement import Agreement
from evaluation.scores import ItemScore, Score


class Figures(msgspec.Struct, frozen=True):
    agreement: dict[str, Agreement] = {}
    scores: dict[str, Score] = {}
    scored_items: int = 0
    # The release's items on which the recognizer failed.
    failed_items: int = 0


class Report(JobResult):
    """A release's agreement and, given a run, that run's scores. Neither input changes, so it is never stale."""

    study = models.ForeignKey("Study", models.CASCADE, related_name="reports")
    release = models.ForeignKey("Release", models.PROTECT, related_name="reports")
    run = models.ForeignKey("Run", models.PROTECT, null=True, related_name="reports")
    figures = ValueField(Figures, default=Figures)


class ReportItem(models.Model):
    report = models.ForeignKey(Report, models.CASCADE, related_name="rows", db_index=False)
    item = models.ForeignKey("Item", models.PROTECT, related_name="+")
    position = models.PositiveIntegerField()
    score = ValueField(ItemScore)

    # Counted from `score`, so that each number in a report can open its items.
    exact = models.PositiveIntegerField()
    partial = models.PositiveIntegerField()
    missed = models.PositiveIntegerField()
    unmatched = models.PositiveIntegerField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["report", "position"], name="each_item_once_in_a_report")]
