"""Removing what nobody will see: abandoned batches, unused uploads, and spent rows."""

from datetime import timedelta
from typing import Any

from django.contrib.sessions.models import Session
from django.db.models import QuerySet
from django.utils import timezone

from annotate.actions.jobs import discard_upload
from annotate.jobs.attempts import Attempt
from annotate.models import (
    Export,
    Heartbeat,
    Import,
    Job,
    Release,
    ReleaseComparison,
    ReleaseItem,
    Run,
    RunItem,
    StoredBundle,
    StoredResult,
    Upload,
)

_KEPT_FOR = timedelta(days=1)


def delete_rows(attempt: Attempt, rows: QuerySet[Any]) -> None:
    while batch := list(rows.values_list("pk", flat=True)[:500]):
        with attempt.writing():
            rows.model.objects.filter(pk__in=batch).only("pk").delete()


def discard_import(attempt: Attempt, unfinished: Import) -> None:
    delete_rows(attempt, unfinished.answers.all())
    delete_rows(attempt, unfinished.members.all())
    delete_rows(attempt, ReleaseItem.objects.filter(release__job=unfinished.job_id))
    delete_rows(attempt, RunItem.objects.filter(run__job=unfinished.job_id))
    delete_rows(attempt, unfinished.rows.all())


def sweep(attempt: Attempt) -> None:
    for unfinished in list(Import.objects.filter(finished_at=None, job__state__in=Job.ABANDONED)):
        discard_import(attempt, unfinished)
    for model in (StoredResult, Release, ReleaseComparison, Run):
        abandoned: QuerySet[Any] = model.objects.filter(finished_at=None, job__state__in=Job.ABANDONED)
        for result in list(abandoned):
            delete_rows(attempt, result.rows.all())
    now = timezone.now()
    old = now - _KEPT_FOR
    unused = Upload.objects.filter(created_at__lt=old).exclude(trained_models__number__gt=0)
    for upload in list(unused.exclude(study__jobs__state__in=Job.ACTIVE)):
        discard_upload(upload=upload)
    for kept in (Export, StoredBundle):
        downloads: QuerySet[Any] = kept.objects.filter(finished_at__lt=old)
        for download in list(downloads):
            download.file.delete(save=False)
            download.delete()
    routine = Job.objects.filter(
        kind__in=(Job.Kind.REFRESH, Job.Kind.FIT, Job.Kind.RUN_CHUNK, Job.Kind.SWEEP), created_at__lt=old
    )
    delete_rows(attempt, routine.exclude(state__in=Job.ACTIVE).exclude(parent__state__in=Job.ACTIVE))
    delete_rows(attempt, Session.objects.filter(expire_date__lt=now))
    with attempt.finishing():
        Heartbeat.objects.filter(seen_at__lt=old).delete()
