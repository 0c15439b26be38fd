from django.db import models

from annotate.models.fields import ValueField
from evaluation.failures.causes import Resorting


class StoredResorting(models.Model):
    """A person's word on what kind a failure is. It names the failure by content, and so outlives a run."""

    study = models.ForeignKey("Study", models.CASCADE, related_name="resortings")
    resorting = ValueField(Resorting)
    # As the page showed them.
    words = models.TextField()
    made_by = models.ForeignKey("Member", models.PROTECT, related_name="+")
    made_at = models.DateTimeField(auto_now_add=True)
