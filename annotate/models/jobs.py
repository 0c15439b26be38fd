from datetime import timedelta
from typing import Any

from django.db import models
from django.utils import timezone

from annotate.models.fields import ValueField


class Job(models.Model):
    """Work for a worker. The row is the truth; the broker's message carries only its id."""

    class Kind(models.TextChoices):
        IMPORT = "import", "Importing"
        FETCH = "fetch", "Asking PubMed"
        EXPORT = "export", "Exporting"
        COMPILE = "compile", "Preparing the vocabulary"
        REFRESH = "refresh", "Counting votes"
        FIT = "fit", "Learning the annotators’ reliability"
        COMPARE = "compare rules", "Comparing the rules"
        FREEZE = "freeze", "Freezing the release"
        TRAIN = "train", "Training the model"
        CHECK = "check", "Checking the gold"
        COMPARE_RELEASES = "compare releases", "Comparing the releases"
        RUN = "run", "Running the recognizer"
        RUN_CHUNK = "run chunk"
        ANALYSE = "analyse", "Computing results"
        BUNDLE = "bundle", "Preparing the report"
        SWEEP = "sweep"

    class State(models.TextChoices):
        # A job with parts waits until they are all done, and is then queued itself.
        WAITING = "waiting"
        QUEUED = "queued"
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"
        CANCELLED = "cancelled"

    ACTIVE = (State.WAITING, State.QUEUED, State.RUNNING)
    ABANDONED = (State.FAILED, State.CANCELLED)

    study = models.ForeignKey("Study", models.CASCADE, null=True, related_name="jobs")
    parent = models.ForeignKey("self", models.CASCADE, null=True, related_name="parts")
    kind = models.CharField(max_length=20, choices=Kind)
    arguments = ValueField(dict[str, Any], default=dict)
    state = models.CharField(max_length=10, choices=State, default=State.QUEUED, db_index=True)
    # How many times a worker has claimed it. Only the latest claim may write.
    attempt = models.PositiveSmallIntegerField(default=0)
    published_at = models.DateTimeField(null=True)
    lease_ends_at = models.DateTimeField(null=True)
    done = models.PositiveIntegerField(default=0)
    total = models.PositiveIntegerField(null=True)
    # What `done` counts, where that is not items.
    unit = models.CharField(max_length=50, blank=True)
    error = models.TextField(blank=True)
    created_at = models.DateTimeField(auto_now_add=True)

    @property
    def progress(self) -> int:
        return self.done or self.parts.aggregate(done=models.Sum("done", default=0))["done"]


class JobResult(models.Model):
    """The parent of the rows that a job writes in batches. It is hidden until the job's last transaction."""

    job = models.OneToOneField(Job, models.PROTECT, related_name="+")
    started_by = models.ForeignKey("Member", models.PROTECT, related_name="+")
    finished_at = models.DateTimeField(null=True)

    class Meta:
        abstract = True


class Heartbeat(models.Model):
    """A dispatcher's sign of life."""

    INTERVAL = timedelta(seconds=2)

    host = models.CharField(max_length=255)
    process = models.PositiveIntegerField()
    # How many jobs its worker can do at once.
    slots = models.PositiveSmallIntegerField()
    seen_at = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["host", "process"], name="one_heartbeat_each")]

    @classmethod
    def alive(cls) -> models.QuerySet["Heartbeat"]:
        return cls.objects.filter(seen_at__gt=timezone.now() - 4 * cls.INTERVAL)
