"""A study's texts, and the ways to add more."""

from typing import Any

from django import forms
from django.core.files.base import ContentFile
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from annotate.access import needs_role
from annotate.actions.jobs import start_fetching, store_upload, store_uploads_together
from annotate.models import Member, Role
from annotate.views.forms import FilesField, Form
from annotate.views.jobs import activity_of
from annotate.views.pages import page_by_position, study_page
from corpus.errors import InputError
from corpus.pubmed import DISCLAIMER_URL, MOST_HITS, ORDERS, Search, parse_pmids

_PUBLICATION_TYPES = ["letter", "guideline", "editorial", "comment", "review", "case reports"]
_MOST_TERMS = 100


class TextsForm(Form):
    pasted = forms.CharField(
        label="Paste texts",
        help_text="One a line, or cells copied from a spreadsheet.",
        required=False,
        widget=forms.Textarea({"rows": 5}),
    )
    file = FilesField(
        label="Or choose files",
        help_text="Text, tables, PubMed, MEDLINE or RIS; or annotations from PubTator, BioC, brat, Knowtator, "
        "Label Studio, doccano, CoNLL or a survey tool. Zip a folder first.",
        required=False,
    )

    def clean(self) -> None:
        if not self.errors and bool(self.cleaned_data["pasted"]) == bool(self.cleaned_data["file"]):
            raise forms.ValidationError("Paste some texts or choose a file, but not both.")


class PubMedForm(Form):
    terms = forms.CharField(
        label="Search terms",
        help_text="One a line, as you would type it in PubMed. Each becomes a group.",
        required=False,
        max_length=50_000,
        widget=forms.Textarea({"rows": 3}),
    )
    first = forms.IntegerField(label="Records for each term", min_value=1, max_value=MOST_HITS, initial=20)
    order = forms.ChoiceField(choices=list(ORDERS.items()))
    without = forms.MultipleChoiceField(
        choices=[(kind, kind.capitalize()) for kind in _PUBLICATION_TYPES], required=False
    )
    pmids = forms.CharField(label="Or PMIDs", required=False, max_length=1_000_000, widget=forms.Textarea({"rows": 2}))

    def search(self) -> Search:
        given: dict[str, Any] = self.cleaned_data
        terms = tuple(dict.fromkeys(filter(None, map(str.strip, given["terms"].splitlines()))))
        pmids = parse_pmids(given["pmids"])
        if not (terms or pmids) or len(terms) > _MOST_TERMS:
            raise InputError(f"Give from 1 to {_MOST_TERMS} search terms, or some PMIDs.")
        return Search(terms, given["first"], tuple(given["without"]), given["order"], pmids)


@needs_role(Role.COORDINATOR)
def texts(request: HttpRequest, me: Member) -> HttpResponse:
    form = TextsForm.of(request)
    if form.is_valid():
        files = form.cleaned_data["file"] or [
            ContentFile(form.cleaned_data["pasted"].encode("utf-8-sig"), "pasted text")
        ]
        with form.showing_refusals():
            upload = (
                store_upload(by=me, file=files[0]) if len(files) == 1 else store_uploads_together(by=me, files=files)
            )
            return redirect("preview", me.study_id, upload.pk)
    activity = activity_of(me.study, "texts")
    page, items = page_by_position(request, me.study.items, me.study.item_count)
    imports = list(me.study.imports.exclude(finished_at=None).order_by("-pk")[:50])
    context = {
        "form": form,
        "page": page,
        "items": items,
        "activity": activity,
        "imports": imports,
        "fetched": me.study.uploads.filter(name="PubMed", imports=None).order_by("pk").last(),
    }
    return study_page(request, me, "study/texts.html", "texts", **context)


@needs_role(Role.COORDINATOR)
def pubmed(request: HttpRequest, me: Member) -> HttpResponse:
    form = PubMedForm.of(request)
    if form.is_valid():
        with form.showing_refusals():
            start_fetching(by=me, search=form.search())
            return redirect("texts", me.study_id)
    return study_page(request, me, "study/pubmed.html", "texts", form=form, disclaimer=DISCLAIMER_URL)
