"""What a file would bring into a study, under the choices that it leaves open."""

from collections import Counter
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, redirect
from msgspec.structs import replace

from annotate.access import needs_role
from annotate.actions.jobs import start_import
from annotate.jobs.importing.matching import Arrival, arrivals
from annotate.models import Import, Member, Role, Study, Upload
from annotate.views.forms import Form
from annotate.views.pages import showing_refusals, study_page
from corpus.documents import Document
from corpus.errors import InputError
from corpus.formats import survey, table
from corpus.formats.checks import UNNAMED
from corpus.formats.reading import METAMAP, READERS, Reading, detect_format, read_documents
from corpus.parts import Part
from corpus.sampling import parse_shares

# A preview is made within the request. The import itself checks the rest, and adds nothing unless all of it is sound.
_BATCHES_CHECKED = 3
_ITEMS_SHOWN = 8
_CHOOSABLE = {"id": "Id", "text": "Text", "abstract": "Abstract", "group": "Group", "split": "Split"}
_PARTS = {"both": "Whole texts", "title": "Title only", "abstract": "Abstract only", "sentences": "Each sentence"}


class ReadingForm(Form):
    """A choice that is not made is the reader's own guess."""

    optional = ("sample", "shares")

    part = forms.ChoiceField(label="Take", choices=list(_PARTS.items()))
    sample = forms.IntegerField(label="Random sample of", min_value=1, required=False)
    shares = forms.CharField(
        label="Train/dev/test", required=False, widget=forms.TextInput({"placeholder": "70/15/15"})
    )
    seed = forms.IntegerField(min_value=0, max_value=2**31)
    within_groups = forms.BooleanField(label="Within each group", required=False)

    def __init__(self, given: QueryDict, upload: Upload) -> None:
        super().__init__(given.copy())
        self._guess(part="both", seed="1")
        self.format, [file, *others] = detect_format(upload.source())
        reader = None if others else READERS.get(self.format)
        if reader is table:
            self._offer_columns(table.open_table(file, {}, has_header="has_header" in given))
        elif reader is survey and (sheet := survey.open_survey(file)):
            headings = [(number, heading) for number, heading in enumerate(sheet.headings, 1) if heading]
            self.fields["titles"] = forms.TypedMultipleChoiceField(choices=headings, coerce=int)
            self._guess(titles=[str(column + 1) for column in sheet.titles])

    def _guess(self, **guesses: str | list[str]) -> None:
        data: Any = self.data
        for name, guess in guesses.items():
            data.setlistdefault(name, guess if isinstance(guess, list) else [guess])

    def _offer_columns(self, opened: table.Table) -> None:
        columns = [(str(number), name or f"Column {number}") for number, name in enumerate(opened.names, 1)]
        for name, label in _CHOOSABLE.items():
            none = ("", {"id": "Number the rows"}.get(name, "None"))
            self.fields[name] = forms.ChoiceField(label=f"{label} column", choices=[none, *columns], required=False)
            self._guess(**{name: str(opened.columns[name] + 1) if name in opened.columns else ""})
        if not opened.header_was_found:
            self.fields["has_header"] = forms.BooleanField(label="The first row names the columns", required=False)

    def offer_annotations(self, opening: list[Document]) -> None:
        names = sorted({name for document in opening for name in document.annotations})
        if not any(mentions for document in opening for mentions in document.annotations.values()):
            return
        self.fields["becomes"] = forms.ChoiceField(label="Its annotations become", choices=Import.Becomes.choices)
        # A survey, or several people's work, can only be answers. Any other set may be gold, and must not vote unasked.
        are_answers = len(names) > 1 or READERS.get(self.format) is survey
        otherwise = Import.Becomes.RUN if self.format in METAMAP else Import.Becomes.NOTHING
        self._guess(becomes=Import.Becomes.ANSWERS if are_answers else otherwise)
        if len(names) > 1:
            whose = [("", "Everyone’s"), *((name, name) for name in names)]
            self.fields["annotator"] = forms.ChoiceField(label="Whose", choices=whose, required=False)
        if UNNAMED.intersection(names) and self.data["becomes"] in (Import.Becomes.ANSWERS, Import.Becomes.RUN):
            self.fields["author"] = forms.CharField(label="Name of their author", max_length=100, required=False)
        self.full_clean()

    def reading(self) -> Reading:
        if not self.is_valid():
            raise InputError(" ".join(f"{self[name].label}: {errors[0]}" for name, errors in self.errors.items()))
        chosen = self.cleaned_data
        plain = {
            name: chosen[name]
            for name in ("has_header", "annotator", "sample", "within_groups", "seed")
            if name in chosen
        }
        columns = {name: chosen[name] for name in _CHOOSABLE if name in chosen}
        shares = parse_shares(chosen["shares"]) if chosen["shares"] else None
        return Reading(Part(chosen["part"]), columns, titles=tuple(chosen.get("titles", ())), split=shares, **plain)

    @property
    def becomes(self) -> str:
        return str(self.cleaned_data.get("becomes", Import.Becomes.NOTHING))

    def main_fields(self) -> list[forms.BoundField]:
        return [found for found in self if found.name == "part" or found.name not in (*self.base_fields, "titles")]

    def random_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in self.base_fields if name != "part"]


@dataclass
class Outlook:
    shown: list[Arrival] = field(default_factory=list)
    counts: Counter[str] = field(default_factory=Counter)
    annotators: set[str] = field(default_factory=set)
    notes: list[str] = field(default_factory=list)
    has_more: bool = False


def _outlook(study: Study, upload: Upload, reading: Reading, *, annotated: bool) -> Outlook:
    source, outlook = upload.source(), Outlook()
    batches = arrivals(study, source, reading, annotated=annotated)
    for arrival in (arrival for batch in islice(batches, _BATCHES_CHECKED) for arrival in batch):
        answers = arrival.document.annotations
        outlook.shown += [arrival][: _ITEMS_SHOWN - len(outlook.shown)]
        outlook.counts.update({"new" if arrival.is_new else "known": 1, "mentions": sum(map(len, answers.values()))})
        outlook.annotators.update(answers)
    outlook.has_more = next(batches, None) is not None
    outlook.notes = [*upload.notes, *source.notes]
    return outlook


@needs_role(Role.COORDINATOR)
def preview(request: HttpRequest, me: Member, upload_id: int) -> HttpResponse:
    upload = get_object_or_404(me.study.uploads, pk=upload_id)
    context: dict[str, Any] = {"upload": upload}
    try:
        context["form"] = form = ReadingForm(request.POST or request.GET, upload)
        whole = replace(form.reading(), part=Part.BOTH, sample=None, split=None)
        form.offer_annotations(list(islice(read_documents(upload.source(), whole), 200)))
        reading, annotated = form.reading(), form.becomes != Import.Becomes.NOTHING
        outlook = _outlook(me.study, upload, replace(reading, sample=None, split=None), annotated=annotated)
        # Drawing lots takes the whole file, which only a small one can spare here.
        if (reading.sample or reading.split) and not outlook.has_more:
            outlook = _outlook(me.study, upload, reading, annotated=annotated)
        if form.becomes in (Import.Becomes.RELEASE, Import.Becomes.RUN) and len(outlook.annotators) > 1:
            raise InputError(f"A {form.becomes} needs one annotator's mentions. Choose whose to take.")
        context |= {"outlook": outlook, "annotated": annotated, "draws_lots": reading.sample or reading.split}
    except InputError as error:
        context["problem"] = str(error)
    else:
        if request.method == "POST":
            with showing_refusals(request):
                author = form.cleaned_data.get("author", "")
                start_import(by=me, upload=upload, reading=reading, becomes=form.becomes, author=author)
            return redirect("texts", me.study_id)
    return study_page(request, me, "study/preview.html", "texts", **context)
