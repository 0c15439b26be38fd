from typing import Any

from django import forms
from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import redirect, render
from django.views.decorators.http import require_safe

from annotate.access import account_of, ask_to_sign_in, needs_role
from annotate.actions.studies import DEFAULT_INSTRUCTIONS, DEFAULT_QUESTIONS, change_study, create_study
from annotate.models import Member, Question, Role
from annotate.views.forms import Form
from annotate.views.jobs import activity_of
from annotate.views.pages import study_page
from annotate.views.pipeline import pipeline


class StudyForm(Form):
    optional = ("consent",)

    name = forms.CharField(label="Name of the study", max_length=200)
    instructions = forms.CharField(
        help_text="Annotators see these above the titles.",
        initial=DEFAULT_INSTRUCTIONS,
        widget=forms.Textarea({"rows": 6}),
    )
    consent = forms.CharField(
        label="Consent text",
        help_text="Annotators must agree to it before they begin.",
        required=False,
        widget=forms.Textarea({"rows": 3}),
    )
    allows_nothing = forms.BooleanField(
        label="Let annotators answer “nothing here”",
        help_text="Otherwise every title needs at least one concept.",
        required=False,
    )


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
        me = create_study(by=user, questions=questions.questions(), **form.cleaned_data)
        return redirect("texts", me.study_id)
    return render(request, "study/create.html", {"form": form, "questions": questions})


@needs_role(Role.COORDINATOR)
def edit(request: HttpRequest, me: Member) -> HttpResponse:
    form = StudyForm.of(request, initial={name: getattr(me.study, name) for name in StudyForm.base_fields})
    questions = _question_set(request, me.study.questions)
    if form.is_valid() and questions.is_valid():
        change_study(by=me, questions=questions.questions(), **form.cleaned_data)
        messages.success(request, "The settings are saved.")
        return redirect("settings", me.study_id)
    return study_page(request, me, "study/settings.html", "settings", form=form, questions=questions)


@require_safe
@needs_role(*Role)
def overview(request: HttpRequest, me: Member) -> HttpResponse:
    if not me.is_coordinator:
        owes_answers = me.must_stay_blind or not me.is_adjudicator
        return redirect("survey", me.pk) if owes_answers else redirect("consensus", me.study_id)
    context = {
        "activity": activity_of(me.study, "study"),
        "pipeline": pipeline(me.study),
        "events": me.study.events.select_related("actor__user").order_by("-pk")[:12],
    }
    return study_page(request, me, "study/overview.html", "study", **context)
