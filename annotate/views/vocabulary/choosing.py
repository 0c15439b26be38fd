"""Adding a vocabulary to a study, and moving to another."""

from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from annotate.access import needs_role
from annotate.actions import jobs, vocabularies
from annotate.models import Member, Role, VocabularyMove
from annotate.views.forms import FilesField, Form
from annotate.views.jobs import activity_of
from annotate.views.pages import showing_refusals, study_page
from annotate.views.vocabulary.browsing import vocabulary_or_404
from vocabulary.publishers import PUBLICATIONS
from vocabulary.reading import Selection


class CodesField(forms.CharField):
    def clean(self, value: Any) -> tuple[str, ...]:
        return tuple(super().clean(value).replace(",", " ").split())


class UploadForm(Form):
    file = FilesField(
        label="Vocabulary files",
        help_text="UMLS RRF, MeSH XML, OBO, MEDIC, or a table with the columns id and name; compressed, zipped or "
        "not. Several files make one vocabulary.",
    )
    languages = CodesField(help_text="Such as ENG, SPA; or all.", initial="ENG", max_length=200, required=False)
    sources = CodesField(help_text="Such as MSH, NCI. Empty means all.", max_length=2000, required=False)
    suppressed = forms.BooleanField(label="Keep suppressed names", required=False)


@needs_role(Role.COORDINATOR)
def add(request: HttpRequest, me: Member) -> HttpResponse:
    form = UploadForm.of(request)
    if form.is_valid():
        with form.showing_refusals():
            uploads = [jobs.store_upload(by=me, file=file) for file in form.cleaned_data.pop("file")]
            jobs.start_compiling(by=me, uploads=uploads, selection=Selection(**form.cleaned_data))
            return redirect("vocabulary", me.study_id)
    activity = activity_of(me.study, "vocabulary")
    if activity.is_busy and not form.is_bound:
        return redirect("vocabulary", me.study_id)
    others = {stored.file.name: stored for stored in vocabularies.reusable_vocabularies(me).order_by("licensed", "pk")}
    if current := me.study.vocabulary:
        others.pop(current.stored.file.name, None)
    context = {"form": form, "publications": PUBLICATIONS, "others": list(others.values()), "activity": activity}
    return study_page(request, me, "vocabulary/add.html", "vocabulary", **context)


@require_POST
@needs_role(Role.COORDINATOR)
def download(request: HttpRequest, me: Member) -> HttpResponse:
    with showing_refusals(request):
        jobs.start_download(by=me, publication=request.POST.get("publication", ""))
    return redirect("vocabulary", me.study_id)


@require_POST
@needs_role(Role.COORDINATOR)
def reuse(request: HttpRequest, me: Member, stored_id: int) -> HttpResponse:
    stored = get_object_or_404(vocabularies.reusable_vocabularies(me), pk=stored_id)
    with showing_refusals(request):
        jobs.start_reusing(by=me, stored=stored)
    return redirect("vocabulary", me.study_id)


@needs_role(Role.COORDINATOR, reveals_answers=True)
def move(request: HttpRequest, me: Member, stored_id: int) -> HttpResponse:
    waiting, current = get_object_or_404(VocabularyMove, study=me.study, stored=stored_id), vocabulary_or_404(me)
    if request.method == "POST":
        with showing_refusals(request):
            if "accept" in request.POST:
                vocabularies.move_vocabulary(by=me, move=waiting)
            else:
                vocabularies.decline_move(move=waiting)
        return redirect("vocabulary", me.study_id)
    context = {
        "move": waiting,
        "merged": sum(bool(change.new_id) for change in waiting.changes),
        "retired": sum(not change.new_id for change in waiting.changes),
        "loses_subset": vocabularies.subset_after(waiting, current) != current.subset,
        "carried": vocabularies.additions_after(waiting, current),
    }
    return study_page(request, me, "vocabulary/move.html", "vocabulary", **context)


@require_POST
@needs_role(Role.COORDINATOR)
def licence(request: HttpRequest, me: Member) -> HttpResponse:
    with showing_refusals(request):
        vocabularies.mark_licensed(by=me, licensed="licensed" in request.POST)
    return redirect("vocabulary", me.study_id)
