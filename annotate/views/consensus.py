"""The votes on each item, and the adjudicator's decisions on them."""

from typing import Any

import msgspec
from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_POST, require_safe

from annotate.access import needs_role
from annotate.actions.decisions import decide, undo_decisions
from annotate.actions.marks import new_mark
from annotate.models import Consensus, Member, Role, Study
from annotate.views.forms import Form
from annotate.views.jobs import activity_of
from annotate.views.pages import study_page
from annotate.views.pipeline import consensus_totals
from corpus.documents import Mention
from corpus.errors import InputError
from corpus.limits import CONCEPT_CHARACTERS
from corpus.offsets import fitted
from corpus.words import has_words
from evaluation.adjudication import Verdict

_FILTERS = {"disputed": {"open_disputes__gt": 0}, "flagged": {"flagged_decisions__gt": 0}, "all": {}}


class DecisionForm(Form):
    verdict = forms.TypedChoiceField(choices=[(verdict.value, verdict.value) for verdict in Verdict], coerce=Verdict)
    subject = forms.CharField(required=False)
    # The mention as JSON, where its words alone would not say which it is.
    marked = forms.CharField(required=False)
    # One annotator's version of a marked mention, to take its place.
    version = forms.CharField(required=False)
    replacement = forms.CharField(required=False)
    votes = forms.IntegerField(min_value=0, max_value=1_000_000)
    voters = forms.IntegerField(min_value=0, max_value=1_000_000)
    # For words that are added in a span study.
    label = forms.CharField(required=False)
    concept = forms.CharField(required=False, max_length=CONCEPT_CHARACTERS)

    def __init__(self, *data: Any, row: Consensus) -> None:
        super().__init__(*data)
        self._row, self._text = row, row.item.text

    def clean(self) -> None:
        if self.errors:
            return
        is_change = self.cleaned_data["verdict"] is Verdict.CHANGE
        subject, replacement = (" ".join(self.cleaned_data[field].split()) for field in ("subject", "replacement"))
        self.cleaned_data |= {"subject": Mention(subject), "replacement": Mention(replacement) if is_change else None}
        marked, version = self.cleaned_data.pop("marked"), self.cleaned_data.pop("version")
        label, concept = self.cleaned_data.pop("label"), self.cleaned_data.pop("concept")
        if marked:
            try:
                self.cleaned_data["subject"] = fitted(msgspec.json.decode(marked, type=Mention), self._text)
                if is_change:
                    self.cleaned_data["replacement"] = fitted(msgspec.json.decode(version, type=Mention), self._text)
            except (msgspec.DecodeError, InputError):
                raise forms.ValidationError("That mention is not in this item.") from None
        elif (
            not has_words(subject)
            or max(len(subject), len(replacement)) > CONCEPT_CHARACTERS
            or (is_change and not has_words(replacement))
        ):
            raise forms.ValidationError(
                f"A concept needs at least one word, and at most {CONCEPT_CHARACTERS:,} characters."
            )
        elif self.cleaned_data["verdict"] is Verdict.ADD and self._row.study.task == Study.Task.SPAN:
            with self.showing_refusals():
                self.cleaned_data["subject"] = new_mark(self._row, subject, label, concept)


class UndoForm(Form):
    decisions = forms.RegexField(r"^\d{1,18}(,\d{1,18})*$")


@require_safe
@needs_role(Role.COORDINATOR, Role.ADJUDICATOR, reveals_answers=True)
def consensus(request: HttpRequest, me: Member) -> HttpResponse:
    activity = activity_of(me.study, "consensus")
    totals = consensus_totals(me.study)
    show = request.GET.get("show", "")
    if show not in _FILTERS:
        show = "disputed" if totals["open_disputes"] else "all"
    rows = me.study.fresh_consensus.filter(**_FILTERS[show]).select_related("item")
    # Deciding takes an item off the list, so numbered pages would skip items.
    after = request.GET.get("after", "")
    shown = list(rows.filter(position__gt=int(after) if after.isdecimal() and len(after) < 10 else 0)[:26])
    context = {
        "activity": activity,
        "totals": totals,
        "show": show,
        "rows": shown[:25],
        "next_after": shown[24].position if shown[25:] else None,
    }
    return study_page(request, me, "study/consensus.html", "consensus", **context)


@require_POST
@needs_role(Role.ADJUDICATOR, reveals_answers=True)
def record_decision(request: HttpRequest, me: Member, position: int) -> HttpResponse:
    row = get_object_or_404(me.study.consensus, position=position)
    form = DecisionForm.of(request, row=row)
    if form.is_valid():
        decide(by=me, item=row.item, **form.cleaned_data)
    return _card(request, me, row, form)


@require_POST
@needs_role(Role.ADJUDICATOR, reveals_answers=True)
def undo(request: HttpRequest, me: Member, position: int) -> HttpResponse:
    row = get_object_or_404(me.study.consensus, position=position)
    form = UndoForm.of(request)
    if form.is_valid():
        undo_decisions(by=me, item=row.item, decisions=[int(pk) for pk in form.cleaned_data["decisions"].split(",")])
    return _card(request, me, row, form)


def _card(request: HttpRequest, me: Member, row: Consensus, form: Form) -> HttpResponse:
    row.refresh_from_db()
    errors = [message for field in form.errors.values() for message in field]
    context = {"me": me, "study": me.study, "row": row, "errors": errors, "totals": consensus_totals(me.study)}
    return render(request, "study/consensus.html#decided", context)
