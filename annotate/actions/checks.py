"""Starting the jobs that examine the gold."""

from django.db import transaction

from annotate.actions.studies import lock_study
from annotate.models import Job, Member, Release, ReleaseComparison


@transaction.atomic
def start_consistency_check(*, by: Member) -> None:
    study = lock_study(by.study_id)
    if not study.jobs.filter(kind=Job.Kind.CHECK, state__in=Job.ACTIVE).exists():
        study.consistency_checks.create(job=Job.objects.create(study=study, kind=Job.Kind.CHECK), started_by=by)


def comparison_of(older: Release, newer: Release) -> ReleaseComparison | None:
    """Finished or under way."""
    return newer.comparisons.filter(older=older).exclude(job__state__in=Job.ABANDONED).first()


@transaction.atomic
def start_comparison(*, by: Member, older: Release, newer: Release) -> None:
    study = lock_study(by.study_id)
    if not comparison_of(older, newer):
        newer.comparisons.create(
            older=older, job=Job.objects.create(study=study, kind=Job.Kind.COMPARE_RELEASES), started_by=by
        )
