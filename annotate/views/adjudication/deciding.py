"""What the desk's keys and forms do."""

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.views.decorators.http import require_POST

from annotate.access import needs_role
from annotate.actions import decisions, seats
from annotate.models import Member, Role
from annotate.views.adjudication.desk import desk
from annotate.views.adjudication.mentions import REASON_CHARACTERS, MentionForm
from annotate.views.adjudication.navigation import (
    EVERY_KIND,
    kind_of,
    queue_of,
    row_or_404,
    to_item,
    to_next_item,
)
from annotate.views.forms import Form
from annotate.views.pages import number_in, showing_refusals
from corpus.errors import InputError
from evaluation.adjudication import Verdict

_COMMENT_CHARACTERS = 5000


class ChoiceForm(Form):
    # The button's word, the token of the mention, and the number of a version.
    choice = forms.RegexField(r"^(accept|reject|keep|reopen|change|pick) -?[0-9]{1,19}( [0-9]{1,4})?$")
    reason = forms.CharField(required=False, max_length=REASON_CHARACTERS)
    # The tokens of the lines in view.
    lines = forms.RegexField(r"^-?[0-9]{1,19}( -?[0-9]{1,19})*$", required=False, strip=True, max_length=100_000)

    @property
    def offered(self) -> set[int]:
        return set(map(int, self.cleaned_data["lines"].split()))

    def read(self) -> tuple[str, int, int]:
        if not self.is_valid():
            raise InputError(f"Choose one of the buttons, with a reason of at most {REASON_CHARACTERS:,} characters.")
        word, token, *number = self.cleaned_data["choice"].split()
        return word, int(token), int(number[0]) if number else 0


class CommentForm(Form):
    text = forms.CharField(max_length=_COMMENT_CHARACTERS)


@require_POST
@needs_role(Role.ADJUDICATOR, reveals_answers=True)
def decide(request: HttpRequest, me: Member, position: int) -> HttpResponse:
    row, form, at = row_or_404(me, position), ChoiceForm.of(request), number_in(request, "at")
    with showing_refusals(request):
        word, token, number = form.read()
        reason, place = form.cleaned_data["reason"], decisions.place_seen(row.docket, token)
        if word == "change":
            edit = MentionForm(request.POST, row, me.study, row.derived.outcomes[place])
            if not edit.is_valid():
                return desk(request, me, row, place, edit_form=edit)
            change = {"replacement": edit.mention, "reason": edit.cleaned_data["reason"]}
            decisions.decide(by=me, position=position, token=token, verdict=Verdict.CHANGE, **change)
        elif word == "pick":
            decisions.pick_version(
                by=me, position=position, token=token, number=number, offered=form.offered, reason=reason
            )
        elif word == "keep":
            decisions.keep_decision(by=me, position=position, token=token, reason=reason)
        else:
            decisions.decide(by=me, position=position, token=token, verdict=Verdict(word), reason=reason)
        if word == "reopen":
            return to_item(me, position, queue_of(request), at=place)
        return _onwards(me, position, queue_of(request), place)
    return to_item(me, position, queue_of(request), at=at)


def _onwards(me: Member, position: int, queue: str, decided: int) -> HttpResponse:
    if seats.disputes_of_kind(me, kind_of(queue)).filter(position=position).exists():
        return to_item(me, position, queue)
    return to_next_item(me, queue) if queue else to_item(me, position, queue, at=decided)


@require_POST
@needs_role(Role.ADJUDICATOR, reveals_answers=True)
def add(request: HttpRequest, me: Member, position: int) -> HttpResponse:
    row, at = row_or_404(me, position), number_in(request, "at")
    form = MentionForm(request.POST, row, me.study, None)
    if form.is_valid():
        with form.showing_refusals():
            decisions.add_mention(by=me, position=position, mention=form.mention, reason=form.cleaned_data["reason"])
            return to_item(me, position, queue_of(request), at=at)
    return desk(request, me, row, at, add_form=form)


@require_POST
@needs_role(Role.ADJUDICATOR, reveals_answers=True)
def undo(request: HttpRequest, me: Member, decision_id: int) -> HttpResponse:
    decision = get_object_or_404(me.study.decisions.select_related("item"), pk=decision_id)
    row = row_or_404(me, decision.item.position)
    ruled = (place for place, o in enumerate(row.derived.outcomes) if decision.pk in (r.id for r in o.rulings))
    decisions.undo_step(by=me, step=decision.step)
    messages.success(request, "That is undone.")
    return to_item(me, row.position, queue_of(request), at=next(ruled, None))


@require_POST
@needs_role(Role.ADJUDICATOR, reveals_answers=True)
def discuss(request: HttpRequest, me: Member, position: int) -> HttpResponse:
    row, form, at = row_or_404(me, position), CommentForm.of(request), number_in(request, "at")
    if not form.is_valid():
        return desk(request, me, row, at, comment_form=form)
    seats.comment_on(by=me, item=row.item, text=form.cleaned_data["text"])
    return to_item(me, position, queue_of(request), at=at)


@require_POST
@needs_role(Role.ADJUDICATOR, reveals_answers=True)
def seat(request: HttpRequest, me: Member) -> HttpResponse:
    """Skip the item, return to those skipped, or hide or show the annotators' names."""
    wish, position, queue = request.POST.get("wish"), number_in(request, "item"), queue_of(request)
    if wish in ("hide", "show") and position:
        seats.hide_names(by=me, hidden=wish == "hide")
        return to_item(me, position, queue, at=number_in(request, "at"))
    if wish == "skip" and position:
        seats.skip_item(by=me, position=position)
    elif wish == "return":
        seats.return_to_skipped(by=me)
    return to_next_item(me, queue or EVERY_KIND)
