"""What jobs find out about the gold: where it is at odds with itself, and how two releases differ."""

import msgspec
from django.db import models

from annotate.models.fields import ValueField
from annotate.models.jobs import JobResult
from evaluation.consistency import Inconsistency
from evaluation.gold_changes import GoldChanges


class ConsistencyCheck(JobResult):
    MOST_KEPT = 1000

    study = models.ForeignKey("Study", models.CASCADE, related_name="consistency_checks")
    study_version = models.PositiveBigIntegerField(default=0)
    found = models.PositiveIntegerField(default=0)
    worst = ValueField(list[Inconsistency], default=list)


class ChangeCounts(msgspec.Struct):
    # Items that both releases have. The mentions are counted in these alone.
    shared_items: int = 0
    changed_items: int = 0
    new_items: int = 0
    dropped_items: int = 0
    added: int = 0
    removed: int = 0
    changed: int = 0


class ReleaseComparison(JobResult):
    """Neither release changes, so it is never stale."""

    older = models.ForeignKey("Release", models.PROTECT, related_name="+")
    newer = models.ForeignKey("Release", models.PROTECT, related_name="comparisons")
    counts = ValueField(ChangeCounts, default=ChangeCounts)


class ChangedItem(models.Model):
    class Presence(models.TextChoices):
        SHARED = "shared"
        NEW = "new"
        DROPPED = "dropped"

    comparison = models.ForeignKey(ReleaseComparison, models.CASCADE, related_name="rows", db_index=False)
    item = models.ForeignKey("Item", models.PROTECT, related_name="+")
    position = models.PositiveIntegerField()
    presence = models.CharField(max_length=10, choices=Presence)
    changes = ValueField(GoldChanges)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["comparison", "position"], name="each_item_once_in_a_comparison")
        ]
