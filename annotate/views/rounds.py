"""Planning who answers what: rounds, their feedback, and practice."""

from random import Random
from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from annotate.access import needs_role
from annotate.actions.rounds import MOST_CHOSEN, Plan, open_feedback, set_practice, start_round
from annotate.models import Item, Member, Role, Round, Study
from annotate.models.rounds import PRACTICE_ROUND
from annotate.views.forms import Form
from annotate.views.pages import showing_refusals, study_page
from corpus.errors import InputError, excerpt

_ITEMS = {
    "all": "All items",
    "unanswered": "Those that nobody has answered",
    "pilot": "A random few of those, as a pilot",
    "disputed": "Those with open disputes, again",
    "listed": "The ones that I list",
}
_ASSIGNMENTS = {
    "all": "Everyone does every item",
    "some": "Each item goes to some",
    "share": "One each, and a share to two",
}


def _items_with_ids(study: Study, listed: str) -> list[Item]:
    # An id may hold spaces, so several lines are taken as one id each.
    parts = listed.splitlines() if "\n" in listed.strip() else listed.replace(",", " ").split()
    keys = list(dict.fromkeys(filter(None, map(str.strip, parts))))[: MOST_CHOSEN + 1]
    found = {item.key: item for item in study.items.filter(key__in=keys).only("key")}
    if unknown := [key for key in keys if key not in found]:
        raise InputError(f"The study has no item with the id {excerpt(unknown[0])}.")
    return [found[key] for key in keys]


class RoundForm(Form):
    items = forms.ChoiceField(choices=list(_ITEMS.items()))
    size = forms.IntegerField(
        label="Items in the pilot", min_value=1, max_value=MOST_CHOSEN, initial=20, required=False
    )
    ids = forms.CharField(label="Their ids", required=False, widget=forms.Textarea({"rows": 2}))
    assignment = forms.ChoiceField(choices=list(_ASSIGNMENTS.items()))
    overlap = forms.IntegerField(
        label="Annotators for each item", min_value=1, max_value=100, initial=2, required=False
    )
    doubled = forms.IntegerField(label="Percent that go to two", min_value=1, max_value=100, initial=20, required=False)
    shuffled = forms.BooleanField(label="Shuffle the order", required=False)

    def plan(self, study: Study) -> Plan:
        given: dict[str, Any] = self.cleaned_data
        numbers = {name: given[name] or self.fields[name].initial for name in ("size", "overlap", "doubled")}
        chosen: list[int] = []
        if given["items"] == "pilot":
            fresh = list(study.items.filter(consensus=None, practice=None).values_list("pk", flat=True))
            chosen = sorted(Random(study.pk).sample(fresh, min(numbers["size"], len(fresh))))
        elif given["items"] == "disputed":
            chosen = list(study.fresh_consensus.filter(open_disputes__gt=0).values_list("item", flat=True))
        elif given["items"] == "listed":
            chosen = [item.pk for item in _items_with_ids(study, given["ids"])]
        scope = Round.Scope(given["items"]) if given["items"] in Round.Scope.values else Round.Scope.CHOSEN
        overlap, doubled = {"all": (None, 0), "some": (numbers["overlap"], 0), "share": (1, numbers["doubled"])}[
            given["assignment"]
        ]
        return Plan(scope, chosen, overlap, doubled, given["shuffled"])


class PracticeForm(Form):
    practice_ids = forms.CharField(
        label="Ids of the practice items",
        help_text="Their gold comes from the latest release, and is shown after each answer.",
        required=False,
        widget=forms.Textarea({"rows": 2}),
    )
    qualifying_score = forms.IntegerField(
        help_text="The F1 against that gold, in percent, that lets someone go on. 0 lets everyone.",
        min_value=0,
        max_value=100,
    )


def _page(request: HttpRequest, me: Member, **forms_sent: Form) -> HttpResponse:
    study = me.study
    practice = "\n".join(study.practice.order_by("pk").values_list("item__key", flat=True))
    context = {
        "rounds": study.rounds.exclude(number=PRACTICE_ROUND).order_by("-number"),
        "has_begun": study.current_round.answers.exclude(latest=None).exists(),
        "form": RoundForm(),
        "practice_form": PracticeForm(initial={"practice_ids": practice, "qualifying_score": study.qualifying_score}),
    }
    return study_page(request, me, "study/rounds.html", "people", **context | forms_sent)


@needs_role(Role.COORDINATOR)
def rounds(request: HttpRequest, me: Member) -> HttpResponse:
    form = RoundForm.of(request)
    if form.is_valid():
        with form.showing_refusals():
            start_round(by=me, plan=form.plan(me.study))
            return redirect("rounds", me.study_id)
    return _page(request, me, form=form)


@require_POST
@needs_role(Role.COORDINATOR)
def practice(request: HttpRequest, me: Member) -> HttpResponse:
    form = PracticeForm.of(request)
    if form.is_valid():
        with form.showing_refusals():
            items = _items_with_ids(me.study, form.cleaned_data["practice_ids"])
            set_practice(
                by=me,
                release=me.study.latest_release,
                items=items,
                qualifying_score=form.cleaned_data["qualifying_score"],
            )
            return redirect("rounds", me.study_id)
    return _page(request, me, practice_form=form)


@require_POST
@needs_role(Role.COORDINATOR)
def allow_feedback(request: HttpRequest, me: Member, number: int) -> HttpResponse:
    with showing_refusals(request):
        open_feedback(by=me, past=get_object_or_404(me.study.rounds, number=number), release=me.study.latest_release)
    return redirect("rounds", me.study_id)
