"""The items behind a figure."""

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_safe

from annotate.access import needs_role
from annotate.actions.analyses import standing_of
from annotate.models import Member, Role
from annotate.models.material import Choice, items_at, setting_of
from annotate.rendering.analyses.tuning import ANALYSIS as TUNING
from annotate.rendering.writers.html import sections_html
from annotate.views.analyses.choosing import address, analysis_named, choice_in, results_page
from annotate.views.analyses.scored_items import Verdicts, judged
from annotate.views.analyses.tuned_items import HeldBack, is_held_out, tuned
from evaluation.material import StudyItem
from evaluation.splits import is_hidden

_ON_A_PAGE = 25


@require_safe
@needs_role(Role.COORDINATOR, reveals_answers=True)
def items(request: HttpRequest, me: Member, analysis: str) -> HttpResponse:
    title = analysis_named(analysis).title
    if not (choice := choice_in(request, me.study)):
        return redirect("results", me.study_id)
    setting, back = setting_of(choice), address("analysis", choice, analysis)
    standing = standing_of(analysis, choice, setting)
    if not standing.result:
        return redirect(back)
    key = request.GET.get("tag", "")
    page = Paginator(range(standing.result.count_of(key)), _ON_A_PAGE).get_page(request.GET.get("page"))
    positions = standing.result.positions_of(key, (page.number - 1) * _ON_A_PAGE, _ON_A_PAGE)
    listed = items_at(choice, positions)
    held_back: HeldBack = {}
    if is_tuned := analysis == "tuning" and is_held_out(tuning := TUNING.decode(standing.result.content), key):
        listed, held_back = tuned(listed, tuning, choice, setting)
    shown = [item for item in listed if not is_hidden(item, setting)]
    verdicts, charts = judged(shown, choice, setting) if analysis == "scores" else ({}, None)
    rows = [_row(item, choice, is_hidden(item, setting), verdicts, held_back) for item in listed]
    context = {"title": title, "back": back, "about": request.GET.get("about", ""), "standing": standing}
    return results_page(
        request,
        me,
        "results/items.html",
        analysis,
        choice,
        page=page,
        rows=rows,
        is_tuned=is_tuned,
        is_untuned=analysis == "tuning" and not is_tuned,
        hidden=len(shown) < len(listed),
        charts=sections_html([charts]) if charts and charts.blocks else "",
        **context,
    )


def _row(
    item: StudyItem, choice: Choice, hides_runs: bool, verdicts: Verdicts, held_back: HeldBack
) -> dict[str, object]:
    runs = () if hides_runs else [(run, run.number or 0) for run in choice.runs]
    details = [item.id * (item.id != str(item.position)), *map(item.meta.get, ("group", "genre", "split"))]
    return {
        "item": item,
        "details": list(filter(None, details)),
        "answers": sorted(item.cleaned.items(), key=lambda answer: (len(answer[0]), answer[0])),
        "outputs": [
            (
                run,
                item.outputs.get(number),
                verdicts.get((item.position, number)),
                held_back.get((item.position, number)),
            )
            for run, number in runs
        ],
    }
