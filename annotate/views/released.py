"""Looking into a release, and comparing it with another."""

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.views.decorators.http import require_safe

from annotate.access import needs_role
from annotate.actions.checks import comparison_of, start_comparison
from annotate.models import Member, Role
from annotate.views.jobs import activity_of
from annotate.views.pages import number_in, page_of, study_page
from annotate.views.provenance import OUTCOMES_ON_A_PAGE, traced
from annotate.views.release_facts import differing_facts


@require_safe
@needs_role(Role.COORDINATOR, reveals_answers=True)
def release(request: HttpRequest, me: Member, number: int) -> HttpResponse:
    shown = get_object_or_404(me.study.releases, number=number)
    page = page_of(request, shown.rows.select_related("item").order_by("position"), 25)
    return study_page(request, me, "study/release.html", "releases", release=shown, page=page)


@require_safe
@needs_role(Role.COORDINATOR, reveals_answers=True)
def item(request: HttpRequest, me: Member, number: int, position: int) -> HttpResponse:
    shown = get_object_or_404(me.study.releases, number=number)
    row = get_object_or_404(shown.rows.select_related("item"), position=position)
    outcomes, wanted = row.derived.outcomes, request.GET.get("page")
    context: dict[str, object] = {"release": shown, "row": row}
    if shown.summary.imported_from:
        context["page"] = Paginator(row.derived.gold, OUTCOMES_ON_A_PAGE).get_page(wanted)
    else:
        gold_first = sorted(range(len(outcomes)), key=lambda place: outcomes[place].gold is None)
        page = Paginator(gold_first, OUTCOMES_ON_A_PAGE).get_page(wanted)
        context |= {"page": page, "traces": traced(row.derived, list(page))}
    return study_page(request, me, "study/released_item.html", "releases", **context)


@needs_role(Role.COORDINATOR, reveals_answers=True)
def compare(request: HttpRequest, me: Member, number: int) -> HttpResponse:
    """With the release that `with` names, whichever of the two is the older."""
    numbers = sorted([number, number_in(request, "with") or number])
    older, newer = (get_object_or_404(me.study.releases, number=one) for one in numbers)
    if request.method == "POST":
        start_comparison(by=me, older=older, newer=newer)
        return redirect(reverse("compare", args=[me.study_id, newer.number], query={"with": older.number}))
    activity, comparison = activity_of(me.study, "comparison"), comparison_of(older, newer)
    context = {"activity": activity, "older": older, "newer": newer, "differing": differing_facts(older, newer)}
    if comparison and comparison.finished_at:
        page = page_of(request, comparison.rows.select_related("item").order_by("position"), 25)
        context |= {"counts": comparison.counts, "page": page}
    return study_page(request, me, "study/comparison.html", "releases", **context)
