from django.db import models

from annotate.models.fields import ValueField
from evaluation.alternatives import Alternatives
from evaluation.consensus.reliability.fits import Fit


class StoredFit(models.Model):
    """What `reliability` last learned of a study. The study's own row says whether that is up to date."""

    study = models.OneToOneField("Study", models.CASCADE, primary_key=True, related_name="+")
    fit = ValueField(Fit)
    # False from when it replaces another until every item has been judged by it.
    is_applied = models.BooleanField()

    @classmethod
    def of(cls, study_id: int) -> Fit:
        stored = cls.objects.filter(pk=study_id).first()
        return stored.fit if stored else Fit()


class RuleComparison(models.Model):
    """The latest comparison of a study's gold with what other rules would give."""

    study = models.OneToOneField("Study", models.CASCADE, primary_key=True, related_name="+")
    study_version = models.PositiveBigIntegerField()
    made_at = models.DateTimeField(auto_now=True)
    alternatives = ValueField(Alternatives)
