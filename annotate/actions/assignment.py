"""Giving an annotator their next item. It costs the same however many items there are, or have been answered."""

from collections.abc import Callable, Iterable
from datetime import timedelta
from itertools import groupby

from django.db.models import Exists, OuterRef, QuerySet
from django.db.models.functions import Now
from django.utils import timezone

from annotate.models import Answer, Item, Member, Opening, PracticeItem, Round, Stint
from annotate.models.answers import answers_to
from annotate.models.prepared import M, insert, prepared, update
from annotate.models.rounds import ABANDONED_AFTER, Cursor
from corpus.shuffling import shuffled

# A partner who has been away for longer does not hold the others' pairs back.
_AT_WORK = timedelta(hours=1)
_LOOKED_AHEAD = 200


def _real_work(rows: QuerySet[M], item: str) -> QuerySet[M]:
    return rows.exclude(Exists(PracticeItem.objects.filter(item=OuterRef(item))))


def _new_to(annotator: int, within: int, rows: QuerySet[M], item: str) -> QuerySet[M]:
    theirs = answers_to(OuterRef(item), annotator=annotator, round=within)
    return _real_work(rows, item).exclude(Exists(theirs))


@prepared
def _open_answer(annotator: int, within: int) -> QuerySet[Answer]:
    mine = Answer.objects.filter(annotator=annotator, round=within, state=Answer.State.OPEN)
    return _real_work(mine, "item").order_by("pk")[:1]


@prepared
def _new_items(annotator: int, within: int, study: int, positions: list[int]) -> QuerySet[Item]:
    return _new_to(annotator, within, Item.objects.filter(study=study, position__in=positions), "pk")


@prepared
def _first_opening(annotator: int, within: int, partners: list[int]) -> QuerySet[Opening]:
    openings = _new_to(annotator, within, Opening.objects.filter(round=within, first__in=partners), "item")
    return openings.select_related("item").order_by("first", "pk")[:1]


@prepared
def _lock_round(pk: int) -> QuerySet[Round]:
    return Round.objects.select_for_update(no_key=True).only("cursor").filter(pk=pk)


@prepared
def _other_stints(annotator: int, within: int) -> QuerySet[Stint]:
    return Stint.objects.filter(round=within).exclude(annotator=annotator).defer("cursor")


@prepared
def _lock_abandoned(within: int) -> QuerySet[Answer]:
    idle = Answer.objects.filter(round=within, state=Answer.State.OPEN, touched_at__lt=Now() - ABANDONED_AFTER)
    return idle.filter(submitted=None).select_for_update(skip_locked=True, no_key=True)[:50]


def next_answer(annotator: Member, current: Round, stint: Stint) -> Answer | None:
    """Their open answer, or a new one. Call this while holding the annotator's lock, and then save the stint."""
    answer = next(iter(_open_answer(annotator.pk, current.pk)), None)
    if not answer and not annotator.exclusion_reason:
        if current.overlap:
            item = _from_pool(annotator, current, stint)
        else:
            item, stint.cursor = _advance(annotator, current, stint.cursor, seed=annotator.pk)
        answer = insert(Answer(round=current, item=item, annotator=annotator)) if item else None
    stint.finished = answer is None
    return answer


def _advance(annotator: Member, current: Round, cursor: Cursor, seed: int) -> tuple[Item | None, Cursor]:
    """The next item at or after the cursor that this annotator may have, and the cursor beyond it."""
    # The very next one nearly always will do.
    ahead = 1
    while cursor.taken < current.places:
        low, high = (cursor.taken, current.places) if cursor.taken >= cursor.high else (cursor.low, cursor.high)
        turns = range(cursor.taken, min(cursor.taken + ahead, high))
        places = [low + shuffled(turn - low, high - low, seed) if current.shuffled else turn for turn in turns]
        positions = _positions(current, places)
        found = {item.position: item for item in _eligible(annotator, current, positions)}
        for turn, position in zip(turns, positions, strict=True):
            if position in found:
                return found[position], Cursor(turn + 1, low, high)
        cursor, ahead = Cursor(turns.stop, low, high), _LOOKED_AHEAD
    return None, cursor


def _eligible(annotator: Member, current: Round, positions: list[int]) -> Iterable[Item]:
    items = _new_items(annotator.pk, current.pk, current.study_id, positions)
    # In the other scopes, every place holds one of the round's items.
    if current.scope == Round.Scope.UNANSWERED:
        return current.items.order_by().filter(pk__in=[item.pk for item in items])
    return items


def _positions(current: Round, places: list[int]) -> list[int]:
    if current.scope != Round.Scope.CHOSEN:
        return [place + 1 for place in places]
    at = dict(current.chosen.filter(place__in=places).values_list("place", "item__position"))
    return [at[place] for place in places]


def _from_pool(annotator: Member, current: Round, stint: Stint) -> Item | None:
    """Join the partner with whom they share least. Rather than unbalance the pairs, begin a new item."""
    _reclaim_abandoned(current)
    others = {other.annotator_id: other for other in _other_stints(annotator.pk, current.pk)}
    shared = {pk: stint.partners.get(pk, 0) + other.partners.get(annotator.pk, 0) for pk, other in others.items()}
    lately = timezone.now() - _AT_WORK
    fewest = min(
        (shared[pk] for pk, other in others.items() if other.seen_at > lately), default=max(shared.values(), default=0)
    )

    def join(wanted: Callable[[int], bool]) -> Item | None:
        partners = sorted((other for other, count in shared.items() if wanted(count)), key=shared.__getitem__)
        for _, equals in groupby(partners, shared.__getitem__):
            for opening in _first_opening(annotator.pk, current.pk, list(equals)):
                stint.partners[opening.first_id] = stint.partners.get(opening.first_id, 0) + 1
                opening.delete()
                return opening.item
        return None

    # From here one annotator at a time, or two would be given the same opening.
    [locked] = _lock_round(current.pk)
    if item := join(lambda count: count <= fewest + 1):
        return item
    item, cursor = _advance(annotator, current, locked.cursor, seed=current.pk)
    if cursor != locked.cursor:
        locked.cursor = cursor
        update(locked, "cursor")
    if item is None:
        return join(lambda count: count > fewest + 1)
    for _ in range(current.wanted(cursor.taken - 1) - 1):
        insert(Opening(round=current, item=item, first=annotator))
    return item


def _reclaim_abandoned(current: Round) -> None:
    """The draft stays, and its annotator can still come back and submit it."""
    for answer in _lock_abandoned(current.pk):
        Answer.objects.filter(pk=answer.pk).update(state=Answer.State.LAPSED)
        give_up(answer)


def give_up(answer: Answer) -> None:
    Opening.objects.create(
        round_id=answer.round_id, item_id=answer.item_id, first_id=answer.annotator_id, replaces=True
    )


def take_back(answer: Answer) -> None:
    Opening.objects.filter(
        round=answer.round_id, item=answer.item_id, first=answer.annotator_id, replaces=True
    ).delete()


def pool_items_of(member: Member, *, excluded: bool) -> None:
    """An excluded annotator's items need someone else, unless they are included again first."""
    current = member.study.current_round
    held = member.answers.filter(round=current, state__in=(Answer.State.OPEN, Answer.State.SUBMITTED), imported_in=None)
    current.openings.filter(first=member, replaces=True, item__in=held.values("item")).delete()
    if current.overlap and excluded:
        items = held.values_list("item", flat=True)
        Opening.objects.bulk_create(
            (Opening(round=current, item_id=i, first=member, replaces=True) for i in items), 500
        )
