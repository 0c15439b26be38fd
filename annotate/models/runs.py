from django.db import models

from annotate.models.fields import ValueField
from annotate.models.jobs import JobResult
from corpus.documents import Mention


class Run(JobResult):
    """One recognizer's output on the items that the study had when it started. It is never changed."""

    study = models.ForeignKey("Study", models.CASCADE, related_name="runs")
    number = models.PositiveIntegerField(null=True)
    recognizer = models.CharField(max_length=100)
    vocabulary = models.ForeignKey("StudyVocabulary", models.PROTECT, null=True, related_name="+")
    item_count = models.PositiveIntegerField(default=0)
    mention_count = models.PositiveBigIntegerField(default=0)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["study", "number"], name="one_run_for_each_number")]


class RunItem(models.Model):
    run = models.ForeignKey(Run, models.CASCADE, related_name="rows", db_index=False)
    item = models.ForeignKey("Item", models.PROTECT, related_name="+")
    position = models.PositiveIntegerField()
    mentions = ValueField(list[Mention])

    class Meta:
        constraints = [models.UniqueConstraint(fields=["run", "position"], name="each_item_once_in_a_run")]
