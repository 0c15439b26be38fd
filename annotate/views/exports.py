from pathlib import PurePosixPath
from typing import Any

from django import forms
from django.db.models import Count, Q
from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.text import slugify
from django.views.decorators.http import require_safe

from annotate.access import needs_role
from annotate.actions.jobs import start_export
from annotate.models import Answer, Member, Role, Study
from annotate.models.exports import ExportChoices
from annotate.views.forms import Form
from annotate.views.jobs import activity_of
from annotate.views.pages import study_page
from corpus.formats.writing import WRITERS


def _exportable(study: Study) -> dict[str, ExportChoices]:
    contents: list[tuple[str, int | None]] = []
    for release in study.finished_releases:
        kinds = ["gold"] if release.summary.imported_from else ["gold", "typed", "cleaned"]
        contents += [(kind, release.number) for kind in kinds]
    if study.fresh_consensus.exists() or study.stale_consensus.exists():
        contents += [(kind, None) for kind in ("gold", "typed", "cleaned")]
    contents += [("run", run.number) for run in study.finished_runs]
    return {f"{kind} {number or 'now'}": ExportChoices(kind, number, "") for kind, number in contents}


def _shares_items(study: Study) -> bool:
    voting = Answer.objects.filter(Answer.VISIBLE, round__study=study, annotator__exclusion_reason="")
    by_item = voting.exclude(submitted=None).values("item").annotate(people=Count("annotator", distinct=True))
    return by_item.filter(people__gt=1).exists()


class ExportForm(Form):
    content = forms.ChoiceField(label="What")
    annotator = forms.ChoiceField(label="Whose answers", required=False)
    format = forms.ChoiceField(choices=[(name, writer.title) for name, writer in WRITERS.items()])
    with_texts = forms.BooleanField(label="Include the texts", initial=True, required=False)
    with_names = forms.BooleanField(label="Add each concept’s name from the vocabulary", required=False)

    def __init__(self, *data: Any, study: Study, **options: Any) -> None:
        super().__init__(*data, **options)
        self.study, self.contents = study, _exportable(study)
        annotators = study.members.exclude(annotator_number=None).order_by("annotator_number")
        content: Any = self.fields["content"]
        annotator: Any = self.fields["annotator"]
        content.choices = [(key, choices.title) for key, choices in self.contents.items()]
        annotator.choices = [("", "Everyone’s"), *((member.pseudonym,) * 2 for member in annotators)]
        if study.vocabulary and study.vocabulary.stored.licensed:
            self.fields["with_names"].help_text = "The vocabulary is licensed, so such a file must not be published."

    def clean(self) -> None:
        if self.errors:
            return
        choices = self.choices()
        writer, is_everyones = (
            WRITERS[choices.format],
            choices.content in ("typed", "cleaned") and not choices.annotator,
        )
        if writer.holds_one_annotator and is_everyones and _shares_items(self.study):
            self.add_error("annotator", f"{writer.title} holds one annotator. Choose one, or another format.")

    def choices(self) -> ExportChoices:
        given = self.cleaned_data
        chosen = self.contents[given["content"]]
        annotator = given["annotator"] if chosen.content in ("typed", "cleaned") else ""
        options = (given["format"], given["with_texts"], given["with_names"], annotator)
        return ExportChoices(chosen.content, chosen.number, *options)


@needs_role(Role.COORDINATOR, reveals_answers=True)
def exports(request: HttpRequest, me: Member) -> HttpResponse:
    activity = activity_of(me.study, "exports")
    form = ExportForm.of(request, study=me.study, initial={"content": request.GET.get("content")})
    if form.is_valid():
        with form.showing_refusals():
            start_export(by=me, choices=form.choices())
            return redirect("exports", me.study_id)
    included = Q(annotator__exclusion_reason="")
    answers = Answer.objects.filter(Answer.VISIBLE, round__study=me.study).aggregate(
        voting=Count("submitted", filter=included),
        drafts=Count("pk", filter=Q(submitted=None) & included),
        excluded=Count("pk", filter=~included),
    )
    finished = me.study.exports.exclude(finished_at=None).order_by("-pk")[:20]
    ready = [(export, WRITERS[export.choices.format].title) for export in finished]
    return study_page(
        request, me, "study/exports.html", "exports", form=form, activity=activity, answers=answers, ready=ready
    )


@require_safe
@needs_role(Role.COORDINATOR, reveals_answers=True)
def download(request: HttpRequest, me: Member, export_id: int) -> FileResponse:
    export = get_object_or_404(me.study.exports.exclude(finished_at=None), pk=export_id)
    name = slugify(f"{me.study.name} {export.choices.title}") + PurePosixPath(export.file.name or "").suffix
    return FileResponse(
        export.file.open("rb"), as_attachment=True, filename=name, content_type="application/octet-stream"
    )
