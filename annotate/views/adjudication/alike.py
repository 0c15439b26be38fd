"""Deciding like disputes at once, after seeing each in its text."""

from collections import defaultdict

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404

from annotate.access import needs_role
from annotate.actions.decisions import decide_alike
from annotate.actions.derivation import fresh_rows
from annotate.models import Decision, Member, Role
from annotate.rendering.disputes import around, marked_part
from annotate.rendering.figures import counted
from annotate.views.adjudication.navigation import EVERY_KIND, adjudication_page, queue_of, to_next_item
from annotate.views.pages import number_in, showing_refusals
from corpus.documents import Span

_MOST_ITEMS = 100
_CONTEXT_CHARACTERS = 90
_WHOLE_TITLE: list[Span] = [(0, 200)]


@needs_role(Role.ADJUDICATOR, reveals_answers=True)
def alike(request: HttpRequest, me: Member, decision_id: int) -> HttpResponse:
    model = get_object_or_404(me.study.decisions, pk=decision_id, undone_at=None, likeness__isnull=False)
    queue = queue_of(request) or EVERY_KIND
    waiting = me.study.open_disputes.filter(likeness=model.likeness)
    later = waiting.filter(position__gt=number_in(request, "after") or 0).order_by("position")
    positions = list(later.values_list("position", flat=True).distinct()[: _MOST_ITEMS + 1])
    if request.method == "POST":
        with showing_refusals(request):
            _apply(request, me, model)
        return to_next_item(me, queue)
    rows, step = [], model.step_rulings()
    for row in fresh_rows(me.study_id, positions[:_MOST_ITEMS]):
        docket = row.docket
        for place in docket.open_alike(model.likeness):
            candidate = docket.outcomes[place].candidate
            window = around(docket.text, candidate.mention.spans or _WHOLE_TITLE, _CONTEXT_CHARACTERS)
            rows.append({
                "position": row.position,
                "place": place,
                "token": docket.token(place),
                "marked": marked_part(docket.text, window, [candidate.mention]),
                "votes": len(candidate.annotators),
                "voters": docket.voters,
                "fits": bool(docket.rule_alike(place, step)),
            })  # fmt: skip
    more = positions[_MOST_ITEMS - 1] if positions[_MOST_ITEMS:] else None
    context = {
        "model": model,
        "rows": rows,
        "beaten": [ruling.subject for ruling in step[1:] if ruling.verdict == "reject"],
        "total": waiting.count(),
        "more": more,
        "queue": queue,
    }
    return adjudication_page(request, me, "alike.html", queue, **context)


def _apply(request: HttpRequest, me: Member, model: Decision) -> None:
    tokens = defaultdict(set)
    for ticked in request.POST.getlist("dispute"):
        position, _, token = ticked.partition(" ")
        if len(ticked) < 30 and len(position) < 10 and position.isdecimal() and token.removeprefix("-").isdecimal():
            tokens[int(position)].add(int(token))
    shown = dict(sorted(tokens.items())[:_MOST_ITEMS])
    if changed := sum(map(len, tokens.values())) - decide_alike(by=me, model=model, tokens=shown):
        messages.warning(request, f"{counted(changed, 'dispute')} changed while you looked, and got no decision.")
