from typing import Any

from django import forms
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from annotate.access import needs_role
from annotate.actions.jobs import draft_run, redraft_run, start_run
from annotate.models import Member, Role, Run
from annotate.views.forms import Form
from annotate.views.pages import showing_refusals, study_page
from annotate.views.runs.explaining import LONGEST_TRIAL, trial
from annotate.views.vocabulary.choosing import CodesField
from recognizers import method_named
from recognizers.interface import Switch
from vocabulary.adjustments import Adjustments, check_adjustments, parse_pair
from vocabulary.subsets import chosen_types

_LONGEST_LIST = 100_000


class RunForm(Form):
    optional = ("blocked", "blocked_pairs")

    threshold = forms.FloatField(
        help_text="A mention must score at least this, from 0 to 1.",
        min_value=0,
        max_value=1,
        widget=forms.NumberInput({"step": "any"}),
    )
    blocked = CodesField(label="Blocked concepts", help_text="Their ids.", max_length=_LONGEST_LIST, required=False)
    blocked_pairs = forms.CharField(
        help_text="Words that must not be linked to a concept, one pair a line: diabetes = C0011860",
        max_length=_LONGEST_LIST,
        required=False,
        widget=forms.Textarea({"rows": 2}),
    )

    def __init__(self, *data: Any, draft: Run, **options: Any) -> None:
        given = draft.adjustments
        super().__init__(*data, **options)
        self.draft, self._vocabulary = draft, draft.open_vocabulary()
        self.initial = {
            "threshold": f"{given.threshold:g}",
            "blocked": " ".join(given.blocked),
            "blocked_pairs": "\n".join(map(" = ".join, given.blocked_pairs)),
        }
        if self._vocabulary and len(types := self._vocabulary.header.types) > 1:
            choices = [(code, f"{name} ({code})" if name else code) for code, name in types.items()]
            self.fields["types"] = forms.MultipleChoiceField(choices=choices, required=False)
            self.initial["types"] = sorted(chosen_types(self._vocabulary.header, given.types)) if given.types else []
        self._switches: tuple[Switch, ...] = () if draft.based_on else method_named(draft.recognizer).switches
        for switch in self._switches:
            self.fields[switch.name] = forms.BooleanField(label=switch.title, help_text=switch.help, required=False)
            self.initial[switch.name] = switch.default

    @property
    def switches(self) -> list[forms.BoundField]:
        return [self[switch.name] for switch in self._switches]

    def clean(self) -> None:
        """Fill in the draft."""
        if self.errors:
            return
        given = self.cleaned_data
        with self.showing_refusals():
            pairs = tuple(parse_pair(line) for line in given["blocked_pairs"].splitlines() if line.strip())
            self.draft.adjustments = Adjustments(
                given["threshold"], tuple(given.get("types", ())), given["blocked"], pairs
            )
            check_adjustments(self.draft.adjustments, self._vocabulary)
        if self._switches:
            self.draft.options = {switch.name: given[switch.name] for switch in self._switches}


@require_POST
@needs_role(Role.COORDINATOR)
def start(request: HttpRequest, me: Member) -> HttpResponse:
    with showing_refusals(request):
        start_run(by=me, draft=draft_run(study=me.study, recognizer=request.POST.get("recognizer", "")))
    return redirect("runs", me.study_id)


@needs_role(Role.COORDINATOR)
def set_up(request: HttpRequest, me: Member) -> HttpResponse:
    with showing_refusals(request):
        return settings_page(request, me, draft_run(study=me.study, recognizer=request.GET.get("with", "dictionary")))
    return redirect("runs", me.study_id)


@needs_role(Role.COORDINATOR)
def adjust(request: HttpRequest, me: Member, number: int) -> HttpResponse:
    return settings_page(request, me, redraft_run(run=get_object_or_404(me.study.runs, number=number)))


def settings_page(request: HttpRequest, me: Member, draft: Run) -> HttpResponse:
    """The form for a run's options and adjustments, on which a sentence can be tried with them."""
    form = RunForm.of(request, draft=draft)
    if request.POST.get("action") == "try":
        if not draft.can_be_tried:
            raise Http404
        problems = [error for errors in form.errors.values() for error in errors]
        context = {"problems": problems} if problems else trial(draft, request.POST.get("sentence", ""))
        return render(request, "runs/trial.html#result", {"study": me.study, **context})
    if form.is_valid():
        with form.showing_refusals():
            start_run(by=me, draft=draft)
            return redirect("runs", me.study_id)
    summary = "" if draft.based_on else method_named(draft.recognizer).summary
    context = {"form": form, "draft": draft, "summary": summary, "can_try": draft.can_be_tried}
    return study_page(request, me, "runs/settings.html", "runs", **context, longest_trial=LONGEST_TRIAL)
