"""The release and the runs that an address names, and the frame that every page of results has."""

from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.urls import reverse

from annotate.models import Member, Study
from annotate.models.material import Choice
from annotate.rendering.analyses import ANALYSES
from annotate.rendering.analyses.analysis import Analysis
from annotate.views.pages import study_page

# Each pair of runs is compared, and a table has room for few columns.
MOST_RUNS = 12


def analysis_named(name: str) -> Analysis[Any]:
    if name not in ANALYSES:
        raise Http404
    return ANALYSES[name]


def choice_in(request: HttpRequest, study: Study) -> Choice | None:
    """The latest release and the latest run, unless `release` and `run` say otherwise. `run=` alone is no run."""
    releases = {str(release.number): release for release in study.finished_releases.select_related("study")}
    release = releases.get(request.GET.get("release", ""), next(iter(releases.values()), None))
    runs, wanted = list(study.finished_runs), request.GET.getlist("run")
    chosen = [run for run in runs if str(run.number) in wanted] if wanted else runs[:1]
    return Choice(release, tuple(reversed(chosen[:MOST_RUNS]))) if release else None


def address(route: str, choice: Choice, *arguments: str, **query: str) -> str:
    """Of a page that keeps the choice, even once there is a later release or run."""
    named = {"release": choice.release.number, "run": [run.number for run in choice.runs] or ""}
    return reverse(route, args=[choice.release.study_id, *arguments], query=named | query)


def results_page(
    request: HttpRequest, me: Member, template: str, tab: str, choice: Choice | None, **context: Any
) -> HttpResponse:
    """For a template that extends `results/layout.html`."""
    if choice:
        tabs = [(name, analysis.title, address("analysis", choice, name)) for name, analysis in ANALYSES.items()]
        context |= {
            "tabs": [*tabs, ("report", "Report", address("report", choice))],
            "release": choice.release,
            "releases": me.study.finished_releases.only("number", "study"),
            "runs": me.study.finished_runs,
            "most_runs": MOST_RUNS,
            "choice_query": address("results", choice).partition("?")[2],
        }
    return study_page(request, me, template, "results", tab=tab, choice=choice, **context)
