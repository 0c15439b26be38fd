"""Learning the annotators' reliability from the whole study, and judging every item by it."""

from collections.abc import Iterator
from datetime import timedelta

from django.conf import settings
from django.db.models import F
from django.utils import timezone

from annotate.actions.derivation import derive, store_derived
from annotate.actions.studies import lock_study
from annotate.jobs.attempts import Attempt
from annotate.jobs.refreshing import refresh_stale_items
from annotate.models import Consensus, Job, StoredFit, Study
from annotate.models.batches import in_batches
from evaluation.consensus import RELIABILITY

# While a team submits, a fit follows the last by so many of the dispatcher's pauses, and by so many times its length.
_PAUSES, _LENGTHS = 10, 3
_RETRY_AFTER = timedelta(minutes=1)


def queue_fits(pause: timedelta) -> None:
    for study in Study.objects.filter(rule=RELIABILITY).exclude(fitted_for=F("votes_version")).only("pk"):
        # The first changes what there is to learn from, and the others learn for themselves.
        busy = (Job.Kind.REFRESH, Job.Kind.FIT, Job.Kind.FREEZE, Job.Kind.COMPARE)
        if not study.jobs.filter(kind__in=busy, state__in=Job.ACTIVE).exists() and _has_rested(study, pause):
            study.jobs.create(kind=Job.Kind.FIT)


def _has_rested(study: Study, pause: timedelta) -> bool:
    last = study.jobs.filter(kind=Job.Kind.FIT).order_by("pk").last()
    if last is None:
        return True
    # A job renews its lease as it finishes.
    ended = (
        last.lease_ends_at - timedelta(seconds=settings.JOB_LEASE_SECONDS) if last.lease_ends_at else last.created_at
    )
    rest = pause and _PAUSES * pause + _LENGTHS * (ended - last.created_at)
    return timezone.now() >= ended + (max(rest, _RETRY_AFTER) if last.state in Job.ABANDONED else rest)


def fit_study(attempt: Attempt) -> None:
    refresh_gold(attempt)
    with attempt.finishing():
        pass


def refresh_gold(attempt: Attempt, *, under_any_rule: bool = False) -> Study:
    """Bring every item up to date, and the fit if it is used. The gold is fresh while the returned `version` holds."""
    before = refresh_stale_items(attempt)
    if before.rule != RELIABILITY and not under_any_rule:
        return before
    study = _read_study(attempt)
    if study.fitted_for != study.votes_version:
        _refit(attempt, study)
    after = refresh_stale_items(attempt)
    # A change since the first refresh may be missing from the fit. That earlier version no longer holds, and says so.
    return after if Study.objects.filter(pk=after.pk, fitted_for=F("votes_version")).exists() else before


def _read_study(attempt: Attempt) -> Study:
    return Study.objects.select_related("vocabulary").get(jobs=attempt.job)


def answered_rows(attempt: Attempt, study: Study) -> Iterator[Consensus]:
    """With progress, and even those that have just gone stale."""
    rows = study.consensus.filter(voters__gt=0)
    attempt.expect(rows.count(), "items")
    for batch in in_batches(rows.select_related("item"), 200):
        yield from batch
        attempt.advance(len(batch))


def _refit(attempt: Attempt, read: Study) -> None:
    from evaluation.consensus.reliability.learning import learn

    answers = (row.item.as_document(row.derived.cleaned) for row in answered_rows(attempt, read))
    fit = learn(answers, read.open_vocabulary())
    stored = StoredFit.objects.filter(pk=read.pk)
    with attempt.writing():
        study = lock_study(read.pk)
        if study.fitted_for >= read.votes_version:
            return
        if fit != StoredFit.of(study.pk):
            # Under another rule there is nothing to apply, and choosing this one derives every item again.
            in_use = study.rule == RELIABILITY
            StoredFit(study=study, fit=fit, is_applied=not in_use).save()
            study.fit_number += 1
            Study.objects.filter(pk=study.pk).update(fit_number=study.fit_number, version=F("version") + int(in_use))
    if stored.filter(is_applied=False).exists():
        _judge_again(attempt)
    with attempt.writing():
        if lock_study(study.pk).fit_number == study.fit_number:
            stored.update(is_applied=True)
            Study.objects.filter(pk=study.pk, fitted_for__lt=read.votes_version).update(fitted_for=read.votes_version)


def _judge_again(attempt: Attempt) -> None:
    """Each batch goes stale and fresh in one transaction, so adjudicators keep their items meanwhile."""
    study = _read_study(attempt)
    answered = study.consensus.filter(voters__gt=0)
    attempt.expect(answered.count(), "items")
    for rows in in_batches(answered.select_related("item").defer("derived"), 100):
        results = derive(study, rows)
        with attempt.writing():
            lock_study(study.pk)
            Consensus.objects.filter(pk__in=[row.pk for row in rows]).update(fresh_for=0)
            store_derived(study, rows, results)
        attempt.advance(len(rows))
