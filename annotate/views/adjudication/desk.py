"""One item before an adjudicator."""

from datetime import timedelta

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from django.views.decorators.http import require_safe
from django_htmx.http import push_url

from annotate.access import needs_role
from annotate.actions.seats import others_seats, seat_of, sit_at, take_next_item
from annotate.models import Consensus, Member, Revision, Role
from annotate.rendering.disputes import answers_marked, line_up, passage
from annotate.views.adjudication.mentions import MentionForm
from annotate.views.adjudication.navigation import (
    EVERY_KIND,
    adjudication_page,
    kind_of,
    queue_of,
    row_or_404,
    to_item,
)
from annotate.views.forms import Form
from annotate.views.jobs import activity_of
from annotate.views.pages import number_in
from annotate.views.provenance import OUTCOMES_ON_A_PAGE, traced
from evaluation.disputes import digest
from evaluation.rulings import can_be_accepted

_UNDO_OFFERED_FOR = timedelta(hours=12)


@require_safe
@needs_role(Role.ADJUDICATOR, reveals_answers=True)
def queue(request: HttpRequest, me: Member) -> HttpResponse:
    """Go to the worst dispute, or say why there is none to go to."""
    tab = queue_of(request) or EVERY_KIND
    activity = activity_of(me.study, "adjudication")
    if position := take_next_item(by=me, kind=kind_of(tab)):
        return to_item(me, position, tab)
    context = {"activity": activity, "has_votes": me.study.fresh_consensus.exists(), "seat": seat_of(me)}
    return adjudication_page(request, me, "done.html", tab, queue=tab, **context, **_last_step(me))


@require_safe
@needs_role(Role.ADJUDICATOR, reveals_answers=True)
def item(request: HttpRequest, me: Member, position: int) -> HttpResponse:
    row = row_or_404(me, position)
    sit_at(by=me, position=position)
    at, words, near = number_in(request, "at"), request.GET.get("words", ""), number_in(request, "near")
    # A link from elsewhere names the mention by its words. If nobody gave them, it offers to add them.
    if words and (at := row.docket.place_named(words, near)) is None:
        return desk(request, me, row, None, add_form=MentionForm(None, row, me.study, None, words=words, near=near))
    return desk(request, me, row, at)


def desk(request: HttpRequest, me: Member, row: Consensus, at: int | None, **forms: Form) -> HttpResponse:
    """`forms` are those that are filled in already."""
    docket, derived, tab, seat = row.docket, row.derived, queue_of(request), seat_of(me)
    waiting = docket.worst_first(kind_of(tab))
    order = list(dict.fromkeys([*waiting, *docket.worst_first(), *range(len(derived.outcomes))]))
    if at is None or at >= len(order):
        at = order[0] if order else None
    outcome = derived.outcomes[at] if at is not None else None
    shown = passage(docket.text, derived.gold, outcome.candidate.mention.spans if outcome else ())
    answers = derived.cleaned
    if seat.hides_names:
        # In their usual order, the places would give the names away.
        answers = dict(sorted(answers.items(), key=lambda answer: digest([row.pk, answer[0]])))
    context: dict[str, object] = {
        "row": row,
        "source": me.study,
        "queue": tab,
        "hides_names": seat.hides_names,
        "passage": shown,
        "answers": answers_marked(docket.text, shown.window, answers),
        "voters": list(answers),
        "add_form": MentionForm(None, row, me.study, None),
        "comments": row.item.comments.select_related("author__user").order_by("pk"),
        "notes": _notes(derived.revisions),
        "company": others_seats(me).filter(position=row.position).select_related("member__user"),
    }
    if at is not None and outcome:
        rank = order.index(at)
        page = Paginator(order, OUTCOMES_ON_A_PAGE).page(rank // OUTCOMES_ON_A_PAGE + 1)
        context |= {
            "at": at,
            "outcome": outcome,
            "token": docket.token(at),
            "can_accept": can_be_accepted(outcome),
            "lineup": line_up(docket, at, answers, me.study.open_vocabulary()),
            "trace": traced(derived, [at])[0],
            "edit_form": MentionForm(None, row, me.study, outcome),
            "listed": [(place, derived.outcomes[place]) for place in page],
            "page": page,
            "previous": order[rank - 1],
            "following": order[(rank + 1) % len(order)],
            "next_page": order[page.end_index() % len(order)],
        }
    response = adjudication_page(request, me, "desk.html", tab, **context | _last_step(me) | forms)
    # The address of a refused form cannot be reloaded.
    return push_url(response, False) if request.method == "POST" else response


def _notes(revisions: list[int]) -> list[Revision]:
    remarked = Revision.objects.filter(pk__in=revisions).exclude(note="", unsure=False)
    return list(remarked.select_related("answer__annotator").defer("mentions", "typed").order_by("note"))


def _last_step(me: Member) -> dict[str, object]:
    recent = me.decisions.filter(undone_at=None, made_at__gt=timezone.now() - _UNDO_OFFERED_FOR)
    if not (step := recent.order_by("-pk").values_list("step", flat=True).first()):
        return {}
    together = list(recent.filter(step=step).select_related("item").order_by("pk"))
    last = together[0]
    return {
        "last": last,
        "last_count": max(sum(decision.likeness is not None for decision in together), 1),
        "beaten": [other.subject for other in together[1:] if other.item_id == last.item_id and other.likeness is None],
        "alike": me.study.open_disputes.filter(likeness=last.likeness).count() if last.likeness is not None else 0,
    }
