from itertools import islice
from typing import Any

from django import forms
from django.core.files.base import ContentFile
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect

from annotate.access import needs_role
from annotate.actions.jobs import start_import, store_upload
from annotate.jobs.importing import new_documents
from annotate.models import Member, Role, Study, Upload
from annotate.views.forms import Form
from annotate.views.jobs import activity_of
from annotate.views.pages import page_by_position, showing_refusals, study_page
from corpus.errors import InputError
from corpus.formats import Reading, detect_format
from corpus.formats.parts import Part
from corpus.formats.table import Table, open_table

# The import itself checks the rest, and adds nothing unless all of it is sound.
_ITEMS_CHECKED = 2000
_ITEMS_SHOWN = 8
_CHOOSABLE = {"id": "Id", "text": "Text", "group": "Group", "split": "Split"}


class TextsForm(Form):
    pasted = forms.CharField(
        label="Paste texts",
        help_text="One a line, or cells copied from a spreadsheet.",
        required=False,
        widget=forms.Textarea({"rows": 5}),
    )
    file = forms.FileField(
        label="Or choose a file", help_text="Plain lines, CSV, TSV, XLSX, PubTator or JSON Lines.", required=False
    )

    def clean(self) -> None:
        if not self.errors and bool(self.cleaned_data["pasted"]) == bool(self.cleaned_data["file"]):
            raise forms.ValidationError("Paste some texts or choose a file, but not both.")


class ReadingForm(Form):
    """The choices that this file leaves open. A choice that is not made is the reader's own guess."""

    def __init__(self, choices: Any, table: Table | None, *, has_abstracts: bool) -> None:
        guesses = {"part": "both"}
        super().__init__({})
        if has_abstracts:
            parts = [("both", "Title and abstract"), ("title", "Title only"), ("abstract", "Abstract only")]
            self.fields["part"] = forms.ChoiceField(label="Take", choices=parts)
        if table:
            columns = [(str(number), name or f"Column {number}") for number, name in enumerate(table.names, 1)]
            for field, label in _CHOOSABLE.items():
                none = ("", {"id": "Number the rows", "text": "Choose…"}.get(field, "None"))
                self.fields[field] = forms.ChoiceField(
                    label=f"{label} column", choices=[none, *columns], required=False
                )
                guesses[field] = str(table.columns[field] + 1) if field in table.columns else ""
            if not table.header_was_found:
                self.fields["has_header"] = forms.BooleanField(label="The first row names the columns", required=False)
        self.data = guesses | choices.dict()

    def reading(self) -> Reading:
        if not self.is_valid():
            raise InputError("Choose from the columns that this file has.")
        chosen = self.cleaned_data
        columns = {field: chosen[field] for field in _CHOOSABLE if field in chosen}
        return Reading(Part(chosen.get("part", "both")), columns, chosen.get("has_header", False))


@needs_role(Role.COORDINATOR)
def texts(request: HttpRequest, me: Member) -> HttpResponse:
    form = TextsForm.of(request)
    if form.is_valid():
        file = form.cleaned_data["file"] or ContentFile(form.cleaned_data["pasted"].encode("utf-8-sig"), "pasted text")
        with form.showing_refusals():
            return redirect("preview", me.study_id, store_upload(by=me, file=file).pk)
    activity = activity_of(me.study, "texts")
    page, items = page_by_position(request, me.study.items, me.study.item_count)
    context = {
        "form": form,
        "page": page,
        "items": items,
        "activity": activity,
        "last_import": me.study.imports.exclude(finished_at=None).order_by("pk").last(),
    }
    return study_page(request, me, "study/texts.html", "texts", **context)


@needs_role(Role.COORDINATOR)
def preview(request: HttpRequest, me: Member, upload_id: int) -> HttpResponse:
    upload = get_object_or_404(me.study.uploads, pk=upload_id)
    context: dict[str, Any] = {"upload": upload}
    try:
        context["format"] = detect_format(upload.source())
        context["form"] = form = _reading_form(request, upload, context["format"])
        context |= _opening_items(me.study, upload, form.reading())
    except InputError as error:
        context["problem"] = str(error)
    else:
        if request.method == "POST":
            with showing_refusals(request):
                start_import(by=me, upload=upload, reading=form.reading())
            return redirect("texts", me.study_id)
    return study_page(request, me, "study/preview.html", "texts", **context)


def _reading_form(request: HttpRequest, upload: Upload, file_format: str) -> ReadingForm:
    choices = request.POST or request.GET
    table = open_table(upload.source(), {}, has_header="has_header" in choices) if file_format == "table" else None
    return ReadingForm(choices, table, has_abstracts=file_format == "PubTator")


def _opening_items(study: Study, upload: Upload, reading: Reading) -> dict[str, object]:
    source = upload.source()
    batches = new_documents(study, source, reading, _ITEMS_CHECKED)
    documents = next(batches, [])
    # One more batch shows whether the first was the whole file.
    more = list(islice(batches, 1))
    count = len(documents) + sum(map(len, more))
    return {"documents": documents[:_ITEMS_SHOWN], "count": count, "has_more": bool(more), "notes": list(source.notes)}
