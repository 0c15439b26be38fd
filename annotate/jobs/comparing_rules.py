from django.db.models import Max

from annotate.jobs.attempts import Attempt
from annotate.jobs.fitting import answered_rows, refresh_gold
from annotate.models import RuleComparison, StoredFit
from evaluation.alternatives import Comparer
from evaluation.consensus import rule_named


def compare_rules(attempt: Attempt) -> None:
    """If the study changes meanwhile, the comparison is stale from the start, and its page says so."""
    study = refresh_gold(attempt, under_any_rule=True)
    fit = StoredFit.of(study.pk)
    most_voters = study.consensus.aggregate(most=Max("voters", default=0))["most"]
    comparer = Comparer(rule_named(study.rule, fit), fit, most_voters, study.open_vocabulary())
    for row in answered_rows(attempt, study):
        comparer.add(row.position, row.item.as_document(row.derived.cleaned), row.derived.rulings)
    with attempt.finishing():
        RuleComparison(study=study, study_version=study.version, alternatives=comparer.result()).save()
