"""Cleaning items with the study's corrections, and keeping track of which items each correction could reach."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence

from django.db.models import Q, QuerySet

from annotate.models import ChangeGroup, ChangePlace, Consensus, Correction, Derived, Item, ItemPhrases, Study
from annotate.models.batches import insert_rows
from annotate.models.cleaning import short_key
from corpus.documents import Answers
from evaluation import cleaning
from evaluation.cleaning import Cleaned, Cleaner, Step, change_keys, edit_keys

_KEYS_IN_A_QUERY = 2000


def _in_parts(keys: Collection[str]) -> Iterator[list[str]]:
    listed = list(keys)
    return (listed[start : start + _KEYS_IN_A_QUERY] for start in range(0, len(listed), _KEYS_IN_A_QUERY))


def clean_items(study: Study, answered: Sequence[tuple[Item, Answers]]) -> list[Cleaned]:
    """A study may have many thousands of corrections, so only those that these answers meet are read."""
    cleaner = Cleaner(study.open_vocabulary(), study.cleaning_off)
    results = [cleaner.clean(item.text, answers) for item, answers in answered]
    if not answered or not study.live_corrections.exists():
        return results
    relevant = study.live_corrections.filter(Q(item=None) | Q(item__in=[item for item, _ in answered]))
    found: dict[str, list[Correction]] = {}
    known: list[dict[str, list[cleaning.Correction]]] = [{} for _ in answered]
    # A correction leads to new phrases, which may have corrections of their own.
    unsettled = list(range(len(answered)))
    while unsettled:
        met = {place: _keys_met(results[place]) - known[place].keys() for place in unsettled}
        found |= _corrections_with(relevant, set().union(*met.values()) - found.keys())
        unsettled = []
        for place, keys in met.items():
            item, answers = answered[place]
            for key in keys:
                known[place][key] = [
                    correction.as_value(needs_confirming=study.confirms_cleaning)
                    for correction in found[key]
                    if correction.item_id in (None, item.pk)
                ]
            if any(known[place][key] for key in keys):
                results[place] = cleaner.clean(item.text, answers, known[place])
                unsettled.append(place)
    return results


def _keys_met(cleaned: Cleaned) -> set[str]:
    lines = cleaned.changes + cleaned.held
    return change_keys(lines) | edit_keys(lines, cleaned.answers)


def _corrections_with(corrections: QuerySet[Correction], keys: Collection[str]) -> dict[str, list[Correction]]:
    by_short_key: dict[str, list[Correction]] = defaultdict(list)
    short = {key: short_key(key) for key in keys}
    for part in _in_parts(short.values()):
        for correction in corrections.filter(key__in=part).select_related("made_by__user", "confirmed_by__user"):
            by_short_key[correction.key].append(correction)
    return {key: sorted(by_short_key[short[key]], key=lambda correction: correction.pk) for key in keys}


def items_reached_by(study: Study, correction: Correction) -> QuerySet[Item]:
    if correction.item_id:
        return Item.objects.filter(pk=correction.item_id)
    if correction.rule:
        return Item.objects.filter(pk__in=study.change_places.filter(key=correction.key).values("item"))
    return Item.objects.filter(pk__in=study.item_phrases.filter(keys__contains=correction.key).values("item"))


def _phrase_keys(derived: Derived) -> set[str]:
    return set(map(short_key, edit_keys(derived.cleaning_lines, derived.cleaned, derived.independent or {})))


def unaffected_since(study: Study, derived: Sequence[tuple[Consensus, Derived]]) -> list[tuple[Consensus, Derived]]:
    """Leave out what a correction since `study` was read could alter. It may have missed an item not yet indexed."""
    recent = set(study.corrections.filter(changed_in__gt=study.version).values_list("key", flat=True))
    return [
        (row, result)
        for row, result in derived
        if not recent or recent.isdisjoint({*_phrase_keys(result), *map(short_key, change_keys(result.cleaning_lines))})
    ]


def index_cleaning(study: Study, stored: Sequence[tuple[Consensus, Derived]]) -> None:
    """Call this while holding the study's lock, with the results that were stored."""
    items = [row.item_id for row, _ in stored]
    had = dict(ItemPhrases.objects.filter(item__in=items).values_list("item", "keys"))
    phrases = [
        ItemPhrases(item_id=row.item_id, study_id=study.pk, keys=keys)
        for row, derived in stored
        if (keys := " ".join(sorted(_phrase_keys(derived)))) != had.get(row.item_id, "")
    ]
    ItemPhrases.objects.bulk_create(phrases, update_conflicts=True, unique_fields=["item"], update_fields=["keys"])
    if had or phrases:
        _index_changes(study, stored)


def _index_changes(study: Study, stored: Sequence[tuple[Consensus, Derived]]) -> None:
    steps: dict[str, Step] = {}
    # Lines by item, key, and whether the change is doubtful there.
    lines: Counter[tuple[int, str, bool]] = Counter()
    for row, derived in stored:
        for step in _rules_steps(derived):
            key = short_key(step.key)
            lines[row.item_id, key, bool(step.doubt)] += 1
            if step.doubt or key not in steps:
                steps[key] = step
    positions = {row.item_id: row.position for row, _ in stored}
    new = {(item, key, lines[item, key, False], lines[item, key, True]) for item, key, _ in lines}
    places = ChangePlace.objects.filter(item__in=positions)
    old = set(places.values_list("item", "key", "safe_lines", "doubtful_lines"))
    if new == old:
        return
    places.delete()
    rows = [
        {"study_id": study.pk, "item_id": item, "position": positions[item], "key": key}
        | {"safe_lines": safe, "doubtful_lines": doubtful}
        for item, key, safe, doubtful in new
    ]
    for start in range(0, len(rows), _KEYS_IN_A_QUERY):
        insert_rows(ChangePlace, rows[start : start + _KEYS_IN_A_QUERY])
    _recount_groups(study, steps, gone=old - new, come=new - old)


def _rules_steps(derived: Derived) -> Iterator[Step]:
    # An answer from before feedback mostly repeats the lines of the one that votes.
    distinct = {(line.annotator, line.typed): line for line in derived.cleaning_lines}
    return (step for line in distinct.values() for step in line.steps if step.rule)


_Place = tuple[int, str, int, int]


def _recount_groups(study: Study, steps: dict[str, Step], *, gone: Iterable[_Place], come: Iterable[_Place]) -> None:
    counted = [(place, sign) for places, sign in ((gone, -1), (come, 1)) for place in places]
    keys = {key for (_, key, _, _), _ in counted}
    groups = {group.key: group for part in _in_parts(keys) for group in study.change_groups.filter(key__in=part)}
    for key in sorted(keys - groups.keys()):
        step = steps[key]
        groups[key] = ChangeGroup(study_id=study.pk, key=key, rule=step.rule, before=step.before, after=step.after)
    for (_, key, safe, doubtful), sign in counted:
        group = groups[key]
        group.pk = None
        group.safe_lines += sign * safe
        group.doubtful_lines += sign * doubtful
        if doubtful and sign > 0:
            group.doubt = steps[key].doubt
    ChangeGroup.objects.bulk_create(
        groups.values(),
        batch_size=_KEYS_IN_A_QUERY,
        update_conflicts=True,
        unique_fields=["study", "key"],
        update_fields=["safe_lines", "doubtful_lines", "doubt"],
    )
