from typing import Any

from django import forms
from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import redirect, render
from django.views.decorators.http import require_safe

from annotate.access import account_of, ask_to_sign_in, needs_role
from annotate.actions.studies import (
    DEFAULT_INSTRUCTIONS,
    DEFAULT_QUESTIONS,
    DEFAULT_SPAN_INSTRUCTIONS,
    Settings,
    change_study,
    create_study,
)
from annotate.models import Attribute, Member, Question, Role, Study
from annotate.views.forms import Form
from annotate.views.jobs import activity_of
from annotate.views.pages import study_page
from annotate.views.pipeline import pipeline


class StudyForm(Form):
    optional = ("consent", "labels", "attributes")

    name = forms.CharField(label="Name of the study", max_length=200)
    task = forms.ChoiceField(
        choices=[("list", "List the concepts in each text"), ("span", "Mark mentions, and link them")], required=False
    )
    instructions = forms.CharField(
        label="Guidelines",
        help_text="In Markdown. Each change makes a new version, and an answer records the one in force.",
        initial=DEFAULT_INSTRUCTIONS,
        widget=forms.Textarea({"rows": 6}),
    )
    labels = forms.CharField(
        help_text="One a line, such as Disease. Each gets a colour and a number key.",
        required=False,
        widget=forms.Textarea({"rows": 2}),
    )
    attributes = forms.CharField(
        help_text="One a line: “Negated”, or with choices, “Certainty: possible, certain”.",
        required=False,
        widget=forms.Textarea({"rows": 2}),
    )
    consent = forms.CharField(
        label="Consent text",
        help_text="Annotators must agree to it before they begin.",
        required=False,
        widget=forms.Textarea({"rows": 3}),
    )
    allows_nothing = forms.BooleanField(
        label="Let annotators answer “nothing here”",
        help_text="Otherwise every title needs at least one concept. A span study always allows it.",
        required=False,
    )
    one_at_a_time = forms.BooleanField(
        label="Show one title at a time", help_text="For long studies. Each is submitted by itself.", required=False
    )
    completes = forms.BooleanField(
        label="Offer the vocabulary’s names while they type", help_text="This steers their wording.", required=False
    )

    def _lines(self, field: str) -> list[str]:
        lines = list(
            dict.fromkeys(filter(None, (" ".join(line.split()) for line in self.cleaned_data[field].splitlines())))
        )
        if len(lines) > 50 or any(len(line) > 200 for line in lines):
            raise forms.ValidationError("Give at most 50 lines, of at most 200 characters.")
        return lines

    def clean_labels(self) -> list[str]:
        return self._lines("labels")

    def clean_attributes(self) -> list[Attribute]:
        parts = (line.partition(":") for line in self._lines("attributes"))
        found = [
            Attribute(name.strip(), list(filter(None, map(str.strip, rest.split(","))))) for name, _, rest in parts
        ]
        if len({attribute.name for attribute in found} - {""}) < len(found):
            raise forms.ValidationError("Each attribute needs a name of its own.")
        return found

    def settings(self, questions: list[Question]) -> Settings:
        given: dict[str, Any] = self.cleaned_data | {"task": self.cleaned_data["task"] or Study.Task.LIST}
        if given["task"] == Study.Task.SPAN:
            given["allows_nothing"] = True
            if given["instructions"].splitlines() == DEFAULT_INSTRUCTIONS.splitlines():
                given["instructions"] = DEFAULT_SPAN_INSTRUCTIONS
        return Settings(questions=questions, **given)


class QuestionForm(Form):
    label = forms.CharField(label="Question", max_length=200, required=False)
    choices = forms.CharField(
        help_text="One a line. With none, the answer is typed.", required=False, widget=forms.Textarea({"rows": 2})
    )
    required = forms.BooleanField(label="Must be answered", required=False)


class _QuestionSet(forms.BaseFormSet):  # type: ignore[type-arg]
    def clean(self) -> None:
        labels = [question.label for question in self.questions()]
        if len(set(labels)) < len(labels):
            raise forms.ValidationError("Two background questions have the same wording.")

    def questions(self) -> list[Question]:
        return [
            Question(
                row["label"], [line.strip() for line in row["choices"].splitlines() if line.strip()], row["required"]
            )
            for row in (form.cleaned_data for form in self.forms if form.is_valid())
            if row.get("label")
        ]


_Questions: Any = forms.formset_factory(QuestionForm, _QuestionSet, extra=1, max_num=20)


def _question_set(request: HttpRequest, questions: list[Question]) -> Any:
    if request.method == "POST":
        return _Questions(request.POST)
    return _Questions(
        initial=[{"label": q.label, "choices": "\n".join(q.choices), "required": q.required} for q in questions]
    )


def create(request: HttpRequest) -> HttpResponseBase:
    user = account_of(request)
    if user is None:
        return ask_to_sign_in(request)
    if not user.coordinates:
        raise PermissionDenied("Only admins and coordinators can start a study.")
    form, questions = StudyForm.of(request), _question_set(request, DEFAULT_QUESTIONS)
    if form.is_valid() and questions.is_valid():
        me = create_study(by=user, settings=form.settings(questions.questions()))
        return redirect("texts", me.study_id)
    return render(request, "study/create.html", {"form": form, "questions": questions})


@needs_role(Role.COORDINATOR)
def edit(request: HttpRequest, me: Member) -> HttpResponse:
    study = me.study
    attributes = (f"{a.name}: {', '.join(a.choices)}" if a.choices else a.name for a in study.attributes)
    lines = {"labels": "\n".join(study.labels), "attributes": "\n".join(attributes)}
    form = StudyForm.of(request, initial={name: getattr(study, name) for name in StudyForm.base_fields} | lines)
    form.fields["task"].disabled = True
    questions = _question_set(request, study.questions)
    if form.is_valid() and questions.is_valid():
        with form.showing_refusals():
            change_study(by=me, settings=form.settings(questions.questions()))
            messages.success(request, "The settings are saved.")
            return redirect("settings", me.study_id)
    earlier = study.guidelines.order_by("-number")[1:]
    return study_page(request, me, "study/settings.html", "settings", form=form, questions=questions, earlier=earlier)


@require_safe
@needs_role(*Role)
def overview(request: HttpRequest, me: Member) -> HttpResponse:
    if not me.is_coordinator:
        owes_answers = me.must_stay_blind or not me.is_adjudicator
        return redirect("survey", me.pk) if owes_answers else redirect("adjudication", me.study_id)
    context = {
        "activity": activity_of(me.study, "study"),
        "pipeline": pipeline(me.study),
        "events": me.study.events.select_related("actor__user").order_by("-pk")[:12],
    }
    return study_page(request, me, "study/overview.html", "study", **context)
