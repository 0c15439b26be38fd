"""Giving an annotator their next item. It costs the same however many items there are, or have been answered."""

from collections.abc import Callable
from datetime import timedelta
from itertools import groupby

from django.db.models import Exists, OuterRef, Q
from django.utils import timezone

from annotate.models import Answer, Item, Member, Opening, Round, Stint
from annotate.models.rounds import ABANDONED_AFTER, Cursor
from corpus.shuffling import shuffled

# A partner who has been away for longer does not hold the others' pairs back.
_AT_WORK = timedelta(hours=1)
_LOOKED_AHEAD = 200


def next_answer(annotator: Member, current: Round, stint: Stint) -> Answer | None:
    """Their open answer, or a new one. Call this while holding the annotator's lock, and then save the stint."""
    mine = annotator.answers.filter(round=current, state=Answer.State.OPEN).select_related("item", "latest")
    if annotator.study.practice_count:
        mine = mine.filter(item__practice=None)
    if not (answer := mine.order_by("pk").first()) and not annotator.exclusion_reason:
        if current.overlap:
            item = _from_pool(annotator, current, stint)
        else:
            item, stint.cursor = _advance(annotator, current, stint.cursor, seed=annotator.pk)
        answer = annotator.answers.create(round=current, item=item) if item else None
    stint.finished = answer is None
    return answer


def _not_theirs(annotator: Member, current: Round, item: str) -> Q:
    return ~Q(Exists(Answer.objects.filter(item=OuterRef(item), annotator=annotator, round=current)))


def _advance(annotator: Member, current: Round, cursor: Cursor, seed: int) -> tuple[Item | None, Cursor]:
    """The next item at or after the cursor that this annotator may have, and the cursor beyond it."""
    eligible = current.items.order_by().filter(_not_theirs(annotator, current, "pk"))
    if annotator.study.practice_count:
        eligible = eligible.filter(practice=None)
    # The very next one nearly always will do.
    ahead = 1
    while cursor.taken < current.places:
        low, high = (cursor.taken, current.places) if cursor.taken >= cursor.high else (cursor.low, cursor.high)
        turns = range(cursor.taken, min(cursor.taken + ahead, high))
        places = [low + shuffled(turn - low, high - low, seed) if current.shuffled else turn for turn in turns]
        positions = _positions(current, places)
        found = {item.position: item for item in eligible.filter(position__in=positions)}
        for turn, position in zip(turns, positions, strict=True):
            if position in found:
                return found[position], Cursor(turn + 1, low, high)
        cursor, ahead = Cursor(turns.stop, low, high), _LOOKED_AHEAD
    return None, cursor


def _positions(current: Round, places: list[int]) -> list[int]:
    if current.scope != Round.Scope.CHOSEN:
        return [place + 1 for place in places]
    at = dict(current.chosen.filter(place__in=places).values_list("place", "item__position"))
    return [at[place] for place in places]


def _from_pool(annotator: Member, current: Round, stint: Stint) -> Item | None:
    """Join the partner with whom they share least. Rather than unbalance the pairs, begin a new item."""
    # One annotator at a time, or two would be given the same opening.
    locked = Round.objects.select_for_update(no_key=True).only("cursor").get(pk=current.pk)
    _reclaim_abandoned(current)
    others = current.stints.exclude(pk=stint.pk).values_list("annotator", "partners", "seen_at")
    shared = {other: stint.partners.get(other, 0) + partners.get(annotator.pk, 0) for other, partners, _ in others}
    lately = timezone.now() - _AT_WORK
    fewest = min(
        (shared[other] for other, _, seen_at in others if seen_at > lately), default=max(shared.values(), default=0)
    )

    def join(wanted: Callable[[int], bool]) -> Item | None:
        partners = sorted((other for other, count in shared.items() if wanted(count)), key=shared.__getitem__)
        openings = current.openings.filter(_not_theirs(annotator, current, "item")).select_related("item")
        if annotator.study.practice_count:
            openings = openings.filter(item__practice=None)
        for _, equals in groupby(partners, shared.__getitem__):
            for opening in openings.filter(first__in=list(equals)).order_by("first", "pk")[:1]:
                stint.partners[opening.first_id] = stint.partners.get(opening.first_id, 0) + 1
                opening.delete()
                return opening.item
        return None

    if item := join(lambda count: count <= fewest + 1):
        return item
    item, cursor = _advance(annotator, current, locked.cursor, seed=current.pk)
    if cursor != locked.cursor:
        Round.objects.filter(pk=current.pk).update(cursor=cursor)
    if item is None:
        return join(lambda count: count > fewest + 1)
    more = current.wanted(cursor.taken - 1) - 1
    Opening.objects.bulk_create(Opening(round=current, item=item, first=annotator) for _ in range(more))
    return item


def _reclaim_abandoned(current: Round) -> None:
    """The draft stays, and its annotator can still come back and submit it."""
    cutoff = timezone.now() - ABANDONED_AFTER
    idle = current.answers.filter(state=Answer.State.OPEN, touched_at__lt=cutoff, submitted=None)
    for answer in idle.select_for_update(skip_locked=True, no_key=True)[:50]:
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
