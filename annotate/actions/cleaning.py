"""What cleaners do. None of it touches what was typed."""

from collections.abc import Collection, Sequence

from django.db import transaction
from django.db.models import F
from django.utils import timezone

from annotate.actions.cleaning_index import items_reached_by
from annotate.actions.derivation import derive, mark_stale
from annotate.actions.history import record_event
from annotate.actions.studies import lock_study, new_rules_version
from annotate.models import ChangeGroup, Correction, Item, Member, Study
from annotate.models.cleaning import short_key
from annotate.rendering.figures import counted
from annotate.rendering.words import DEEDS_DONE
from corpus.errors import InputError, excerpt
from corpus.limits import CONCEPT_CHARACTERS
from corpus.words import has_words
from evaluation.cleaning import RULES, Deed, edit_key, edit_keys, rules_without

_MOST_PHRASES = 50


@transaction.atomic
def set_cleaning(*, by: Member, switched_off: Collection[str], confirms: bool) -> None:
    study, rules = lock_study(by.study_id), rules_without(switched_off)
    off, row = [name for name in RULES if name not in rules], Study.objects.filter(pk=by.study_id)
    for name in RULES:
        if (name in off) != (name in study.cleaning_off):
            record_event(by=by, deed=f"switched {'off' if name in off else 'on'} the cleaning rule “{name}”")
    if off != study.cleaning_off:
        row.update(cleaning_off=off, **new_rules_version())
    if confirms != study.confirms_cleaning:
        alters_items = study.live_corrections.filter(confirmed_by=None).exists()
        row.update(confirms_cleaning=confirms, **new_rules_version() if alters_items else {"version": F("version") + 1})
        record_event(by=by, deed=f"{'required' if confirms else 'no longer required'} a second person in cleaning")


@transaction.atomic
def review_change(*, by: Member, group: ChangeGroup, deed: Deed, wording: Sequence[str] = ()) -> Correction:
    """One verdict for all identical changes, those in later answers too."""
    study = lock_study(by.study_id)
    _close_group(study, group.key)
    after = _checked(wording) if deed is Deed.REWORD else group.after
    correction = Correction(
        study=study, key=group.key, deed=deed, rule=group.rule, before=group.before, after=after, made_by=by
    )
    _save(
        study,
        correction,
        by,
        f"{DEEDS_DONE[deed]} a change to {counted(group.lines, 'line')} by the rule “{group.rule}”",
    )
    return correction


def edit_phrase(*, by: Member, item: Item, phrase: str, wording: Sequence[str], everywhere: bool) -> Correction:
    """Put other phrases, or none, in place of one that the cleaner sees in this item."""
    seen = Study.objects.select_related("vocabulary").get(pk=by.study_id)
    [derived] = derive(seen, [seen.consensus.select_related("item").get(item=item)])
    key, after, present = edit_key(phrase), _checked(wording), edit_keys([], derived.cleaned)
    if after == [phrase]:
        raise InputError("That would change nothing.")
    if any(step.key == key and not step.applied for line in derived.changes + derived.held for step in line.steps):
        raise InputError(f"An edit of {excerpt(phrase)} is waiting to be confirmed. Confirm it, or undo it.")
    is_merge = len(after) == 1 and edit_key(after[0]) in present - {key}
    correction = Correction(
        study=seen,
        item=None if everywhere else item,
        key=short_key(key),
        deed=Deed.MERGE if is_merge else Deed.EDIT,
        before=phrase,
        after=after,
        made_by=by,
    )
    with transaction.atomic():
        study = lock_study(seen.pk)
        if key not in present or study.corrections.filter(key=correction.key, changed_in__gt=seen.version).exists():
            raise InputError(f"{excerpt(phrase)} was changed meanwhile. This is the item as it now stands.")
        where = "throughout the study" if everywhere else f"in item {item.position:,}"
        _save(study, correction, by, f"{'merged two phrasings' if is_merge else 'edited a phrase'} {where}")
    return correction


@transaction.atomic
def confirm_correction(*, by: Member, correction: Correction) -> None:
    study = _lock_live(correction)
    if correction.made_by_id == by.pk:
        raise InputError("Nobody confirms their own cleaning. Ask a second person.")
    if not correction.confirmed_by_id:
        correction.confirmed_by = by
        _save(study, correction, by, f"confirmed {_described(correction)}")


@transaction.atomic
def withdraw_confirmation(*, by: Member, correction: Correction) -> None:
    study = _lock_live(correction)
    if correction.confirmed_by_id != by.pk:
        raise InputError("You have not confirmed this.")
    correction.confirmed_by = None
    _save(study, correction, by, f"withdrew their confirmation of {_described(correction)}")


@transaction.atomic
def undo_correction(*, by: Member, correction: Correction) -> None:
    study = _lock_live(correction)
    correction.undone_at = timezone.now()
    study.change_groups.filter(key=correction.key).update(state=ChangeGroup.State.OPEN)
    _save(study, correction, by, f"undid {_described(correction)}")


@transaction.atomic
def restore_correction(*, by: Member, correction: Correction) -> None:
    study = lock_study(correction.study_id)
    correction.refresh_from_db()
    if correction.undone_at:
        if correction.rule:
            _close_group(study, correction.key)
        correction.undone_at = None
        _save(study, correction, by, f"restored {_described(correction)}")


def _close_group(study: Study, key: str) -> None:
    if not study.change_groups.filter(key=key, state=ChangeGroup.State.OPEN).update(state=ChangeGroup.State.REVIEWED):
        raise InputError("This was decided meanwhile, and that decision stands. Undo it if you disagree.")


def _lock_live(correction: Correction) -> Study:
    study = lock_study(correction.study_id)
    correction.refresh_from_db()
    if correction.undone_at:
        raise InputError("This was undone meanwhile.")
    return study


def _described(correction: Correction) -> str:
    what = f"verdict on a change by the rule “{correction.rule}”" if correction.rule else "edit of a phrase"
    return f"{correction.made_by_name}’s {what}"


def _save(study: Study, correction: Correction, by: Member, deed: str) -> None:
    """Call this while holding the study's lock."""
    mark_stale(study, items_reached_by(study, correction))
    correction.changed_in = study.version + 1
    correction.save()
    record_event(by=by, deed=deed)


def _checked(wording: Sequence[str]) -> list[str]:
    phrases = list(dict.fromkeys(" ".join(phrase.split()) for phrase in wording if phrase.strip()))
    if len(phrases) > _MOST_PHRASES:
        raise InputError(f"One phrase may become at most {_MOST_PHRASES}.")
    if not all(has_words(phrase) and len(phrase) <= CONCEPT_CHARACTERS for phrase in phrases):
        raise InputError(f"A concept needs at least one word, and at most {CONCEPT_CHARACTERS:,} characters.")
    return phrases
