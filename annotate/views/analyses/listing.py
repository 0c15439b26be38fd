"""The items behind a figure."""

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_safe

from annotate.access import needs_role
from annotate.actions.analyses import standing_of
from annotate.models import Member, Role
from annotate.models.material import Choice, items_at, setting_of
from annotate.views.analyses.choosing import address, analysis_named, choice_in, results_page
from evaluation.material import StudyItem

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
    rows = [_row(item, choice, setting.hidden_splits) for item in items_at(choice, positions)]
    context = {"title": title, "back": back, "about": request.GET.get("about", ""), "standing": standing}
    return results_page(
        request,
        me,
        "results/items.html",
        analysis,
        choice,
        page=page,
        rows=rows,
        hidden=setting.hidden_splits,
        **context,
    )


def _row(item: StudyItem, choice: Choice, hidden_splits: list[str]) -> dict[str, object]:
    is_hidden = item.meta.get("split") in hidden_splits
    details = [item.id * (item.id != str(item.position)), *map(item.meta.get, ("group", "genre", "split"))]
    return {
        "item": item,
        "details": list(filter(None, details)),
        "answers": sorted(item.cleaned.items(), key=lambda answer: (len(answer[0]), answer[0])),
        "outputs": [] if is_hidden else [(run, item.outputs.get(run.number or 0)) for run in choice.runs],
    }
