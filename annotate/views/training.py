"""Trained models: training one, reading what came of it, reviewing its names, and running it."""

from typing import Any

import msgspec
from django import forms
from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.text import slugify
from django.views.decorators.http import require_safe

from annotate.access import needs_role
from annotate.actions.jobs import store_upload
from annotate.actions.training import draft_run_of, start_training, train_again
from annotate.actions.vocabularies import reusable_vocabularies
from annotate.models import Member, Role, StudyVocabulary, TrainedModel
from annotate.views.forms import FilesField, Form
from annotate.views.pages import showing_refusals, study_page
from annotate.views.runs.starting import settings_page
from annotate.views.vocabulary.browsing import vocabulary_or_404
from annotate.views.vocabulary.narrowing import SubsetForm
from corpus.errors import InputError
from recognizers.priority.reports import PUBLISHED, Report


class TrainingForm(SubsetForm):
    optional = ("branches", "negative_files", "texts")

    negatives = forms.ChoiceField(label="Take them from", required=False)
    negative_files = FilesField(
        label="Or upload a wider vocabulary",
        help_text="Such as all of MeSH. Its concepts that are not in the class give the other names.",
        required=False,
    )
    texts = forms.FileField(
        label="MEDLINE records, or any other texts",
        help_text="One file or a zip, in any format that the study can import. Annotations in it are not read.",
        required=False,
    )
    with_study_texts = forms.BooleanField(
        label="Use the study’s own texts", help_text="Never its answers, nor its dev and test items.", required=False
    )

    def __init__(self, *data: Any, me: Member, current: StudyVocabulary, **options: Any) -> None:
        super().__init__(*data, current=current, **options)
        files = {stored.file.name: stored for stored in reusable_vocabularies(me).order_by("licensed", "pk")}
        files.pop(current.stored.file.name, None)
        self._current, self._wider = current, {str(stored.pk): stored for stored in files.values()}
        negatives: Any = self.fields["negatives"]
        negatives.choices = [
            ("", f"The rest of {current.stored.name}"),
            *((key, f"{stored.name} ({stored.concepts:,} concepts)") for key, stored in self._wider.items()),
        ]

    def start(self, me: Member) -> None:
        given, current = self.cleaned_data, self._current
        inside = current.stored.open(self.subset, current.overlay).base.allowed
        has_wider, has_texts = (
            given["negatives"] or given["negative_files"],
            given["texts"] or given["with_study_texts"],
        )
        if (inside is None or inside.all()) and not has_wider and not has_texts:
            raise InputError(
                "The class is the whole vocabulary, so there are no other names to learn from. "
                "Narrow the class, or add a wider vocabulary or some texts."
            )
        if given["negatives"] and given["negative_files"]:
            raise InputError("Choose a wider vocabulary or upload one, but not both.")
        start_training(
            by=me,
            vocabulary=current,
            subset=self.subset,
            negatives=self._wider.get(given["negatives"]),
            negative_uploads=[store_upload(by=me, file=file) for file in given["negative_files"]],
            texts=store_upload(by=me, file=given["texts"]) if given["texts"] else None,
            with_study_texts=given["with_study_texts"],
        )


class ReviewForm(Form):
    # Places in the list of frequent names.
    drop = forms.TypedMultipleChoiceField(coerce=int, required=False)

    def __init__(self, *data: Any, report: Report, **options: Any) -> None:
        super().__init__(*data, **options)
        drop: Any = self.fields["drop"]
        drop.choices = [(place, name.name) for place, name in enumerate(report.frequent)]


def _model_or_404(me: Member, number: int) -> TrainedModel:
    return get_object_or_404(me.study.trained_models, number=number)


@needs_role(Role.COORDINATOR)
def train(request: HttpRequest, me: Member) -> HttpResponse:
    form = TrainingForm.of(request, me=me, current=vocabulary_or_404(me))
    if form.is_valid():
        with form.showing_refusals():
            form.start(me)
            return redirect("runs", me.study_id)
    return study_page(request, me, "models/train.html", "runs", form=form)


@needs_role(Role.COORDINATOR)
def model(request: HttpRequest, me: Member, number: int) -> HttpResponse:
    chosen = _model_or_404(me, number)
    report = msgspec.convert(chosen.report, Report)
    form = ReviewForm.of(request, report=report)
    if form.is_valid():
        with form.showing_refusals():
            dropped = sorted(set(form.cleaned_data["drop"]))
            train_again(by=me, model=chosen, dropped_names=[report.frequent[place].name for place in dropped])
            return redirect("runs", me.study_id)
    names = list(enumerate(report.frequent))
    context = {
        "model": chosen,
        "report": report,
        "form": form,
        "figures": {"By name": report.by_name, "By concept": report.by_concept, "The 2009 paper": PUBLISHED},
        "doubtful": [(place, name) for place, name in names if name.doubts or name.dropped],
        "others": [(place, name) for place, name in names if not (name.doubts or name.dropped)],
    }
    return study_page(request, me, f"models/{chosen.recognizer}.html", "runs", **context)


@needs_role(Role.COORDINATOR)
def run(request: HttpRequest, me: Member, number: int) -> HttpResponse:
    with showing_refusals(request):
        return settings_page(request, me, draft_run_of(model=_model_or_404(me, number)))
    return redirect("runs", me.study_id)


@require_safe
@needs_role(Role.COORDINATOR)
def download(request: HttpRequest, me: Member, number: int) -> FileResponse:
    chosen = _model_or_404(me, number)
    name = slugify(f"{me.study.name} {chosen.recognizer} {number}") + ".model"
    return FileResponse(chosen.file.open("rb"), as_attachment=True, filename=name)
