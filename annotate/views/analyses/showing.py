from collections.abc import Callable
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlencode

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from annotate.access import needs_role
from annotate.actions.analyses import applies, standing_of, start_analyses
from annotate.models import Job, Member, Role
from annotate.models.analyses import tag_key
from annotate.models.material import Choice, setting_of
from annotate.rendering.analyses import ANALYSES
from annotate.rendering.writers.html import Links, sections_html
from annotate.views.analyses import tuning
from annotate.views.analyses.choosing import address, analysis_named, choice_in, results_page
from annotate.views.jobs import activity_of


@dataclass(frozen=True)
class OwnPage:
    """For an analysis with forms. Its template extends `results/analysis.html`, and fills `above` or `below`."""

    template: str
    # More for the template, which also has `result` (None until there is one), `choice` and `choice_query`.
    context: Callable[[HttpRequest, Choice, Any], dict[str, Any]] = lambda request, choice, result: {}


OWN_PAGES: dict[str, OwnPage] = {
    "tuning": OwnPage("results/tuning.html", tuning.context),
    "failures": OwnPage("results/failures.html"),
}


def links_for(name: str, choice: Choice) -> Links:
    items = address("analysis_items", choice, name)
    return Links(
        lambda tag, about: f"{items}&{urlencode({'tag': tag_key(tag), 'about': about[:200]})}",
        lambda block, extension: address("download_block", choice, name, extension, name=block.name),
    )


@needs_role(Role.COORDINATOR, reveals_answers=True)
def show(request: HttpRequest, me: Member, analysis: str = "") -> HttpResponse:
    choice = choice_in(request, me.study)
    name = analysis or _first(choice)
    shown = analysis_named(name)
    context: dict[str, Any] = {"title": shown.title, "reads_runs": shown.reads_runs}
    if not choice or not applies(name, choice):
        context["activity"] = None if choice else activity_of(me.study, "releases")
        return results_page(request, me, "results/analysis.html", name, choice, lacks_runs=True, **context)
    if request.method == "POST":
        start_analyses(by=me, choice=choice, names=[name])
        return redirect(address("analysis", choice, name))
    standing = standing_of(name, choice, setting_of(choice))
    if standing.job:
        context["activity"] = activity = activity_of(me.study, "analyses", standing.job.pk)
        if not activity.is_busy and not activity.abandoned:
            return redirect(request.get_full_path())
    result = standing.result and shown.decode(standing.result.content)
    if result:
        context["sections"] = sections_html(shown.sections(result), links_for(name, choice))
    context |= {"result": result, "standing": standing}
    context["may_start"] = not standing.is_fresh and (not standing.job or standing.job.state in Job.ABANDONED)
    page = OWN_PAGES.get(name) or OwnPage("results/analysis.html")
    return results_page(request, me, page.template, name, choice, **context | page.context(request, choice, result))


def _first(choice: Choice | None) -> str:
    """Whoever has run a recognizer comes for its scores."""
    wanted = [name for name, analysis in ANALYSES.items() if analysis.needs_runs and choice and choice.runs]
    return next(iter(wanted or ANALYSES))
