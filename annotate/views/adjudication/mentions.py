"""The form in which an adjudicator words a mention, marks it and links it."""

from collections.abc import Iterable
from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import render
from django.views.decorators.http import require_safe
from msgspec.structs import replace

from annotate.access import needs_role
from annotate.models import Consensus, Member, Role, Study
from annotate.views.forms import Form
from corpus.documents import Mention
from corpus.errors import excerpt
from corpus.identifiers import NOT_IN_VOCABULARY, linked_ids
from corpus.limits import CONCEPT_CHARACTERS, ITEM_CHARACTERS, NAME_CHARACTERS
from corpus.locating import locate, typed_form
from corpus.words import has_words
from evaluation.adjudication import Outcome
from evaluation.disputes import versions_of
from vocabulary.lookup import Vocabulary
from vocabulary.search import search

REASON_CHARACTERS = 1000
_MOST_CONCEPTS = 20


class _Ids(forms.MultipleChoiceField):
    """Searching adds to its choices in the page, so any id may come back."""

    def valid_value(self, value: str) -> bool:
        return len(value) <= NAME_CHARACTERS


class MentionForm(Form):
    words = forms.CharField(max_length=CONCEPT_CHARACTERS)
    # Where words that were selected in the text begin.
    near = forms.IntegerField(required=False, min_value=0, max_value=ITEM_CHARACTERS, widget=forms.HiddenInput)
    reason = forms.CharField(required=False, max_length=REASON_CHARACTERS)
    optional = ("reason",)

    def __init__(
        self, data: QueryDict | None, row: Consensus, study: Study, outcome: Outcome | None, **initial: Any
    ) -> None:
        self._row, self._study = row, study
        self._base = base = (outcome.gold or outcome.candidate.mention) if outcome else Mention()
        self._given = [version.mention for version in versions_of(outcome.candidate)] if outcome else []
        words = typed_form(row.item.text, base.spans) if base.spans else base.text
        initial = {"words": words, "label": base.label, "concepts": _ids(base)} | initial
        super().__init__(data, prefix="edit" if outcome else "add", initial=initial)
        self.is_marked = bool(base.spans) if outcome else study.task == Study.Task.SPAN or _has_marks(row)
        if self.is_marked:
            self._ask_for_details()
        self.order_fields([name for name in self.fields if name != "reason"])

    def _ask_for_details(self) -> None:
        self.fields["words"] = forms.CharField(
            max_length=ITEM_CHARACTERS, help_text="Select them in the text, or type them, with … for a gap."
        )
        # Imported answers may have labels and ids of their own.
        used = {version.mention.label for o in self._row.derived.outcomes for version in versions_of(o.candidate)}
        if labels := list(dict.fromkeys([*self._study.labels, *sorted(used - {""})])):
            # A new mention must not get the first label by default.
            unchosen = [("", "–")] * (len(labels) > 1 and not self._base.label)
            self.fields["label"] = forms.ChoiceField(choices=[*unchosen, *((label, label) for label in labels)])
        for number, attribute in enumerate(self._study.attributes):
            choices = [("", "–"), *((choice, choice) for choice in attribute.choices)]
            field = forms.ChoiceField(choices=choices) if attribute.choices else forms.BooleanField()
            field.label, field.required, field.initial = (
                attribute.name,
                False,
                self._base.attributes.get(attribute.name),
            )
            self.fields[f"attribute_{number}"] = field
        self.fields["concepts"] = _Ids(required=False)

    @property
    def concept_choices(self) -> list[tuple[str, str, bool]]:
        ticked = list(self["concepts"].value() or [])
        offered = [concept for mention in self._given for concept in _ids(mention)]
        return _choices(ticked, offered, self._study.open_vocabulary())

    def clean(self) -> None:
        if self.errors:
            return
        words = " ".join(self.cleaned_data["words"].split())
        if not self.is_marked and not has_words(words):
            raise forms.ValidationError("A concept needs at least one word.")
        with self.showing_refusals():
            self.mention = self._marked(words) if self.is_marked else replace(self._base, text=words, concepts=())

    def _marked(self, words: str) -> Mention:
        text, base, near = self._row.item.text, self._base, self.cleaned_data["near"]
        label = self.cleaned_data.get("label", "")
        if near is None and base.spans:
            place = base if words == typed_form(text, base.spans) else locate(text, words, base.spans[0][0])
        else:
            marks = (outcome.candidate.mention for outcome in self._row.derived.outcomes)
            place = locate(text, words, near, {mark.spans for mark in marks if mark.label == label})
        asked = {a.name: self.cleaned_data[f"attribute_{n}"] for n, a in enumerate(self._study.attributes)}
        kept = {name: value for name, value in base.attributes.items() if name not in asked}
        attributes = kept | {name: value for name, value in asked.items() if value}
        return Mention(place.text, place.spans, label, self._concepts(), attributes)

    def _concepts(self) -> tuple[str, ...]:
        chosen, vocabulary = list(dict.fromkeys(self.cleaned_data["concepts"])), self._study.open_vocabulary()
        known = {NOT_IN_VOCABULARY, *(concept for mention in (self._base, *self._given) for concept in _ids(mention))}
        if len(chosen) > _MOST_CONCEPTS:
            raise forms.ValidationError(f"A mention may have at most {_MOST_CONCEPTS} concepts.")
        if NOT_IN_VOCABULARY in chosen and len(chosen) > 1:
            raise forms.ValidationError("Tick either concepts or “Not in the vocabulary”.")
        for concept in chosen:
            if concept not in known and not (vocabulary and vocabulary.with_id(concept)):
                raise forms.ValidationError(f"The vocabulary has no id {excerpt(concept)}.")
        return tuple(chosen)


def _has_marks(row: Consensus) -> bool:
    return any(outcome.candidate.mention.spans for outcome in row.derived.outcomes)


def _ids(mention: Mention) -> list[str]:
    return linked_ids(mention) or [NOT_IN_VOCABULARY] * bool(mention.concepts)


def _choices(ticked: list[str], offered: Iterable[str], vocabulary: Vocabulary | None) -> list[tuple[str, str, bool]]:
    """Each concept's id and name, and whether it is ticked."""
    ids = dict.fromkeys([*ticked[:_MOST_CONCEPTS], *offered, *[NOT_IN_VOCABULARY] * bool(vocabulary)])
    named = {given: concept.name for given in ids if vocabulary and (concept := vocabulary.with_id(given))}
    return [(given, named.get(given, ""), given in ticked) for given in ids]


@require_safe
@needs_role(Role.ADJUDICATOR)
def concepts(request: HttpRequest, me: Member) -> HttpResponse:
    """The concepts that a search finds, after those that are ticked already."""
    name = "edit-concepts" if request.GET.get("form") == "edit" else "add-concepts"
    vocabulary = me.study.open_vocabulary()
    hits = search(vocabulary, request.GET.get("q", ""), 8) if vocabulary else []
    choices = _choices(request.GET.getlist(name), [hit.id for hit in hits], vocabulary)
    return render(request, "adjudication/editor.html#concepts", {"name": name, "choices": choices})
