from django.db import models

from annotate.models.fields import ValueField
from annotate.models.jobs import JobResult
from evaluation.design import Design


class StoredBundle(JobResult):
    """A bundle to download, and the design from which its report's methods are written. It is kept for a day."""

    study = models.ForeignKey("Study", models.CASCADE, related_name="bundles")
    release = models.ForeignKey("Release", models.PROTECT, related_name="bundles")
    runs = ValueField(list[int])
    # `ReportStanding.results_key`. With another, the bundle is of no use.
    results = models.CharField(max_length=400)
    design = ValueField(Design, null=True)
    file = models.FileField()
    size = models.PositiveBigIntegerField(default=0)
