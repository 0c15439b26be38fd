"""Finding the stored result of an analysis, and having one computed."""

from dataclasses import dataclass

from django.db import transaction
from django.db.models import QuerySet

from annotate.actions.studies import lock_study
from annotate.models import Job, Member, StoredResult
from annotate.models.material import Choice, setting_of
from annotate.rendering.analyses import ANALYSES
from evaluation.material import Setting


@dataclass(frozen=True)
class Standing:
    """Where one analysis of a choice stands."""

    # The latest that was finished. It is stale if people have since changed something that it read.
    result: StoredResult | None
    is_fresh: bool
    # The latest try at a fresh one, unless `result` is that.
    job: Job | None


def applies(name: str, choice: Choice) -> bool:
    return bool(choice.runs) or not ANALYSES[name].needs_runs


def _identity(name: str, choice: Choice) -> dict[str, object]:
    analysis = ANALYSES[name]
    runs = ",".join(str(run.number) for run in choice.runs if analysis.reads_runs)
    return {"analysis": name, "release": choice.release, "runs": runs, "shape": analysis.shape}


def _results(name: str, choice: Choice) -> QuerySet[StoredResult]:
    return StoredResult.objects.filter(**_identity(name, choice)).select_related("job").order_by("pk")


def standing_of(name: str, choice: Choice, setting: Setting) -> Standing:
    results = _results(name, choice)
    wanted = results.filter(setting=ANALYSES[name].digest_of(setting)).last()
    if wanted and wanted.finished_at:
        return Standing(wanted, True, None)
    return Standing(results.exclude(finished_at=None).last(), False, wanted.job if wanted else None)


@transaction.atomic
def start_analyses(*, by: Member, choice: Choice, names: list[str] | None = None) -> None:
    """Those that are neither fresh nor under way."""
    lock_study(by.study_id)
    setting = setting_of(choice)
    for name in (name for name in names or ANALYSES if applies(name, choice)):
        digest, results = ANALYSES[name].digest_of(setting), _results(name, choice)
        if results.filter(setting=digest).exclude(job__state__in=Job.ABANDONED).exists():
            continue
        # One that is still under way would be stale before it ended.
        Job.objects.filter(pk__in=results.values("job"), state__in=Job.ACTIVE).update(state=Job.State.CANCELLED)
        job = Job.objects.create(study=by.study, kind=Job.Kind.ANALYSE, total=choice.release.summary.items)
        by.study.results.create(job=job, started_by=by, setting=digest, **_identity(name, choice))
