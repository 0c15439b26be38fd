"""Each item's cleaned phrases, to edit and merge by hand."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_POST, require_safe

from annotate.actions.cleaning import edit_phrase
from annotate.actions.derivation import derive
from annotate.models import Consensus, Correction, Derived, Item, Member, Study
from annotate.models.cleaning import short_key
from annotate.views.cleaning.reviewing import WordingForm, for_cleaners, noting_refusals, number_in, take_step
from annotate.views.forms import Form
from annotate.views.pages import study_page
from annotate.views.pipeline import cleaning_totals
from evaluation.cleaning import Change, edit_key, is_typed

_ITEMS = 20


class EditForm(WordingForm):
    phrase = forms.CharField(strip=False)
    everywhere = forms.BooleanField(required=False)


class FilterForm(Form):
    phrase = forms.CharField(required=False)
    change = forms.RegexField(r"^\w*$", required=False)


@dataclass
class Phrase:
    text: str
    annotators: set[str] = field(default_factory=set)
    # One for each way in which it was typed, where that is not how it stands.
    changes: dict[str, Change] = field(default_factory=dict)


@dataclass(frozen=True)
class Card:
    item: Item
    voters: int
    phrases: list[Phrase]
    dropped: list[Change]
    edits: list[Correction]


def _phrases(derived: Derived) -> list[Phrase]:
    phrases: dict[str, Phrase] = {}
    for annotator, answer in derived.cleaned.items():
        for mention in filter(is_typed, answer):
            phrases.setdefault(edit_key(mention.text), Phrase(mention.text)).annotators.add(annotator)
    for change in derived.changes + derived.held:
        for text in change.cleaned:
            phrases[edit_key(text)].changes[change.typed] = change
    return sorted(phrases.values(), key=lambda phrase: phrase.text.casefold())


def _cards(study: Study, rows: Sequence[Consensus]) -> list[Card]:
    # A few items are quick, and a cleaner should see their own edit without waiting for a worker.
    stale = [row for row in rows if row.fresh_for < study.rules_version]
    results = {row: row.derived for row in rows} | dict(zip(stale, derive(study, stale) if stale else [], strict=True))
    edits = {
        row: sorted(
            {s.correction.id for c in derived.changes + derived.held for s in c.steps if s.correction and not s.rule}
        )
        for row, derived in results.items()
    }
    made = study.corrections.select_related("made_by__user", "confirmed_by__user")
    by_id = made.in_bulk({pk for ids in edits.values() for pk in ids})
    return [
        Card(
            row.item,
            len(derived.typed),
            _phrases(derived),
            list({change.typed: change for change in derived.changes if not change.cleaned}.values()),
            [by_id[pk] for pk in edits[row]],
        )
        for row, derived in results.items()
    ]


@require_safe
@for_cleaners
def items(request: HttpRequest, me: Member) -> HttpResponse:
    study, form, first = me.study, FilterForm(request.GET), number_in(request, "from")
    form.is_valid()
    phrase, change = (form.cleaned_data.get(name, "") for name in ("phrase", "change"))
    rows = study.consensus.filter(position__range=(first, study.item_count))
    if change:
        places = study.change_places.filter(key=change, position__gte=first).order_by("position")
        rows = rows.filter(item__in=list(places.values_list("item", flat=True)[: _ITEMS + 1]))
    elif phrase:
        rows = rows.filter(
            item__in=study.item_phrases.filter(keys__contains=short_key(edit_key(phrase))).values("item")
        )
    found = list(rows.select_related("item").order_by("position")[: _ITEMS + 1])
    context = {
        "totals": cleaning_totals(study),
        "show": "items",
        "phrase": phrase,
        "group": study.change_groups.filter(key=change).first() if change else None,
        "cards": [card for card in _cards(study, found[:_ITEMS]) if card.voters],
        "next_from": found[-1].position if found[_ITEMS:] else None,
    }
    return study_page(request, me, "cleaning/items.html", "cleaning", **context)


@require_POST
@for_cleaners
def edit(request: HttpRequest, me: Member, position: int) -> HttpResponse:
    """Make an edit or, given a `correction`, confirm or undo one."""
    row, form, errors = get_object_or_404(me.study.consensus, position=position), EditForm.of(request), list[str]()
    with noting_refusals(errors):
        if (pk := request.POST.get("correction", "")).isdecimal() and len(pk) < 19:
            take_step(request, me, get_object_or_404(me.study.corrections, pk=int(pk)))
        else:
            wording, given = form.phrases, form.cleaned_data
            edit_phrase(by=me, item=row.item, phrase=given["phrase"], wording=wording, everywhere=given["everywhere"])
    row.refresh_from_db()
    [card] = _cards(me.study, [row])
    context = {"me": me, "study": me.study, "card": card, "errors": errors, "totals": cleaning_totals(me.study)}
    return render(request, "cleaning/items.html#edited", context | {"sent": request.POST if errors else None})
