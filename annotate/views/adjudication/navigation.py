"""What the adjudicator's pages share: the tabs, and finding the way from one item to the next."""

from typing import Any

from django.db.models import Count
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse

from annotate.actions.derivation import fresh_rows
from annotate.actions.seats import take_next_item
from annotate.models import Consensus, Member
from annotate.views.pages import study_page
from evaluation.disputes import Kind

EVERY_KIND = "all"
_TABS = {
    EVERY_KIND: "All",
    Kind.MISSED: "Missed",
    Kind.BOUNDARY: "Boundary",
    Kind.LABEL: "Label",
    Kind.CONCEPT: "Concept",
    Kind.VOTES_CHANGED: "Votes changed",
}


def queue_of(request: HttpRequest) -> str:
    """The tab that they are working through, or "" if they opened one item by itself."""
    queue = request.GET.get("queue", "")
    return queue if queue in _TABS else ""


def kind_of(queue: str) -> str:
    return "" if queue == EVERY_KIND else queue


def row_or_404(me: Member, position: int) -> Consensus:
    for row in fresh_rows(me.study_id, [position] if position <= me.study.item_count else []):
        return row
    raise Http404


def to_item(me: Member, position: int, queue: str, **query: object) -> HttpResponse:
    wanted = {name: value for name, value in (query | {"queue": queue or None}).items() if value is not None}
    return redirect(reverse("adjudicate", args=[me.study_id, position], query=wanted))


def to_next_item(me: Member, queue: str) -> HttpResponse:
    if position := take_next_item(by=me, kind=kind_of(queue)):
        return to_item(me, position, queue)
    return redirect(reverse("adjudication", args=[me.study_id], query={"queue": queue}))


def adjudication_page(request: HttpRequest, me: Member, template: str, tab: str, **context: Any) -> HttpResponse:
    counts = dict(me.study.open_disputes.values_list("kind").annotate(count=Count("*")).order_by())
    counts[EVERY_KIND] = sum(counts.values())
    tabs = [(name, title, counts.get(name, 0)) for name, title in _TABS.items() if name in counts or name == tab]
    shared = {"tabs": tabs, "tab": tab, "open_disputes": counts[EVERY_KIND], "in_tab": counts.get(tab, 0)}
    return study_page(request, me, f"adjudication/{template}", "adjudication", **shared, **context)
