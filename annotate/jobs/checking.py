from django.utils import timezone

from annotate.jobs.attempts import Attempt
from annotate.jobs.fitting import refresh_gold
from annotate.models import ConsistencyCheck
from annotate.models.batches import in_batches
from evaluation.consistency import Check


def check_consistency(attempt: Attempt) -> None:
    """If the study changes meanwhile, the result is out of date at once, and its page says so."""
    result = ConsistencyCheck.objects.get(job=attempt.job)
    study = refresh_gold(attempt)
    check = Check(study.open_vocabulary())
    attempt.expect(2 * study.fresh_consensus.count(), "steps")
    for rows in in_batches(study.fresh_consensus):
        for row in rows:
            check.learn(row.position, row.derived.gold)
        attempt.advance(len(rows))
    for rows in in_batches(study.fresh_consensus.select_related("item")):
        for row in rows:
            refused = [outcome.candidate.mention for outcome in row.derived.outcomes if not outcome.gold]
            check.look(row.position, row.item.text, row.derived.gold, refused)
        attempt.advance(len(rows))
    found = check.inconsistencies()
    result.found, result.worst = len(found), found[: ConsistencyCheck.MOST_KEPT]
    result.study_version, result.finished_at = study.version, timezone.now()
    with attempt.finishing():
        study.consistency_checks.filter(pk__lt=result.pk).delete()
        result.save()
