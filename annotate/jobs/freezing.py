import hashlib
from collections import Counter

from django.utils import timezone

from annotate.actions.history import record_event
from annotate.actions.jobs import report_on_latest
from annotate.actions.studies import lock_study, next_number
from annotate.jobs.answer_histories import add_histories
from annotate.jobs.attempts import Attempt
from annotate.jobs.fitting import refresh_gold
from annotate.jobs.sweeping import delete_rows
from annotate.models import Release, ReleaseItem, StoredFit, Study
from annotate.models.batches import in_batches
from annotate.models.releases import ReleaseSummary
from corpus.errors import InputError
from corpus.formats import jsonl
from evaluation.agreement.backgrounds import shared_backgrounds
from evaluation.cleaning import rules_without
from evaluation.consensus import RELIABILITY

_MOST_TRIES = 3


class _StudyChangedError(Exception):
    """The copy may mix the study as it was with the study as it is."""


def freeze_release(attempt: Attempt) -> None:
    release = Release.objects.select_related("started_by__study").get(job=attempt.job)
    for _ in range(_MOST_TRIES):
        delete_rows(attempt, release.rows.all())
        study = refresh_gold(attempt)
        try:
            _publish(attempt, release, study, _copy_consensus(attempt, release, study))
        except _StudyChangedError:
            continue
        return
    raise InputError("Answers or decisions kept changing during the freeze. Close the survey, and try again.")


def _copy_consensus(attempt: Attempt, release: Release, study: Study) -> ReleaseSummary:
    attempt.expect(study.fresh_consensus.count())
    checksum = hashlib.sha256()
    counts: Counter[str] = Counter()
    annotators: set[str] = set()
    for rows in in_batches(study.fresh_consensus.select_related("item"), 200):
        copies = [
            ReleaseItem(release=release, item=row.item, position=row.position, derived=row.derived) for row in rows
        ]
        add_histories(study, copies)
        checksum.update(b"".join(jsonl.write((copy.gold_document() for copy in copies), Counter())))
        for row in rows:
            annotators.update(row.derived.typed)
            counts.update(items=1, alone=row.voters == 1, gold=row.gold_mentions, open=row.open_disputes)
            counts["decided"] += sum(bool(outcome.rulings) for outcome in row.derived.outcomes)
        with attempt.writing():
            ReleaseItem.objects.bulk_create(copies)
        attempt.advance(len(rows))
    members = list(study.members.exclude(annotator_number=None).order_by("annotator_number"))
    backgrounds = {member.pseudonym: member.background for member in members if member.pseudonym in annotators}
    return ReleaseSummary(
        rule=study.rule,
        fit=StoredFit.of(study.pk) if study.rule == RELIABILITY else None,
        cleaning_rules=rules_without(study.cleaning_off),
        confirms_cleaning=study.confirms_cleaning,
        guideline=study.guideline_number,
        labels=study.labels,
        attributes=study.attributes,
        annotators=[member.pseudonym for member in members if member.pseudonym in annotators],
        exclusions={member.pseudonym: member.exclusion_reason for member in members if member.exclusion_reason},
        backgrounds=shared_backgrounds(backgrounds, [question.label for question in study.questions]),
        items=counts["items"],
        unanswered_items=study.item_count - counts["items"],
        items_with_one_voter=int(counts["alone"]),
        gold_mentions=counts["gold"],
        open_disputes=counts["open"],
        decided=counts["decided"],
        checksum=checksum.hexdigest(),
    )


def _publish(attempt: Attempt, release: Release, study: Study, summary: ReleaseSummary) -> None:
    with attempt.finishing():
        if lock_study(study.pk).version != study.version:
            raise _StudyChangedError
        if not summary.items:
            raise InputError("There is nothing to freeze: no included annotator has submitted the survey.")
        release.number = next_number(study.releases)
        release.study_version = study.version
        release.vocabulary = study.vocabulary
        release.summary = summary
        release.finished_at = timezone.now()
        release.save()
        record_event(by=release.started_by, deed=f"froze release {release.number}")
        report_on_latest(by=release.started_by)
