"""A report needs every analysis to be fresh, and then its bundle."""

from dataclasses import dataclass
from typing import Any

from django.db import transaction

from annotate.actions.analyses import Standing, applies, standing_of, start_analyses
from annotate.actions.studies import lock_study
from annotate.models import Job, Member, StoredBundle
from annotate.models.material import Choice, setting_of
from annotate.rendering.analyses import ANALYSES
from evaluation.material import Setting


@dataclass(frozen=True)
class ReportStanding:
    setting: Setting
    analyses: dict[str, Standing]
    # How many of the vocabularies must stay out of the bundle.
    licensed: int

    @property
    def results_key(self) -> str:
        """It changes with whatever a bundle holds, and is empty until every result is fresh."""
        fresh = [str(one.result.pk) for one in self.analyses.values() if one.result and one.is_fresh]
        return f"{','.join(fresh)} {self.licensed}" if len(fresh) == len(self.analyses) else ""

    def results(self) -> dict[str, Any]:
        return {name: ANALYSES[name].decode(one.result.content) for name, one in self.analyses.items() if one.result}


def report_standing(choice: Choice) -> ReportStanding:
    setting = setting_of(choice)
    analyses = {name: standing_of(name, choice, setting) for name in ANALYSES if applies(name, choice)}
    licensed = sum(used.stored.file.name in choice.licensed_files for used in choice.vocabularies)
    return ReportStanding(setting, analyses, licensed)


def bundle_of(choice: Choice, standing: ReportStanding) -> StoredBundle | None:
    """The latest try, finished or not."""
    bundles = choice.release.bundles.filter(runs=[run.number for run in choice.runs], results=standing.results_key)
    return bundles.select_related("job").order_by("pk").last()


@transaction.atomic
def prepare_report(*, by: Member, choice: Choice) -> None:
    """Start whatever is the next step, unless it is under way."""
    lock_study(by.study_id)
    standing = report_standing(choice)
    if not standing.results_key:
        start_analyses(by=by, choice=choice)
    elif not (bundle := bundle_of(choice, standing)) or bundle.job.state in Job.ABANDONED:
        job, runs = Job.objects.create(study=by.study, kind=Job.Kind.BUNDLE), [run.number for run in choice.runs]
        by.study.bundles.create(job=job, started_by=by, release=choice.release, runs=runs, results=standing.results_key)
