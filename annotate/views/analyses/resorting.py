"""Putting a failure under another kind than the rules did."""

from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect

from annotate.access import needs_role
from annotate.actions.analyses import standing_of
from annotate.actions.resortings import resort_failure, undo_resorting
from annotate.models import Member, Role
from annotate.models.analyses import tag_key
from annotate.models.material import setting_of
from annotate.rendering.analyses import failures
from annotate.views.analyses.choosing import address, choice_in, results_page
from annotate.views.pages import number_in, showing_refusals
from corpus.errors import InputError
from evaluation.failures.analysis import Group, tag_of_group
from evaluation.failures.causes import Cause, Resorting

_ON_A_PAGE = 40


@needs_role(Role.COORDINATOR, reveals_answers=True)
def resort(request: HttpRequest, me: Member) -> HttpResponse:
    if not (choice := choice_in(request, me.study)):
        raise Http404
    back = address("analysis", choice, "failures")
    standing = standing_of("failures", choice, setting_of(choice))
    if not standing.result:
        return redirect(back)
    of_misses = request.GET.get("side") != "found"
    groups = {
        tag_key(tag_of_group(run.number, group)): (run, group)
        for run in failures.ANALYSIS.decode(standing.result.content).runs
        for group in (run.misses if of_misses else run.false_positives)
    }
    if request.method == "POST":
        key = request.POST.get("group", "")
        with showing_refusals(request):
            if undone := number_in(request, "undo"):
                undo_resorting(by=me, stored=get_object_or_404(me.study.resortings, pk=undone))
            else:
                _resort(request, me, groups[key][1] if key in groups else None)
        return redirect(f"{request.get_full_path()}#group-{key}" if key in groups else request.get_full_path())
    page = Paginator(list(groups.items()), _ON_A_PAGE).get_page(request.GET.get("page"))
    made = list(me.study.resortings.select_related("made_by__user").order_by("pk"))
    rows = [
        {"key": key, "run": run, "group": group, "made": [m for m in made if m.resorting.failure == group.failure]}
        for key, (run, group) in page
    ]
    context = {"title": "Re-sort", "back": back, "page": page, "rows": rows, "of_misses": of_misses}
    return results_page(request, me, "results/resorting.html", "failures", choice, **context)


def _resort(request: HttpRequest, me: Member, group: Group | None) -> None:
    cause, item = request.POST.get("cause", ""), request.POST.get("item", "")
    if not group or cause not in list(Cause) or item not in ("", *group.examples):
        raise InputError("That failure is no longer in the results. Here they are as they stand now.")
    resort_failure(by=me, resorting=Resorting(group.failure, Cause(cause), item), words=group.words)
