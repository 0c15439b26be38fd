"""Planning rounds and practice, and opening a round's feedback."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.db import transaction
from django.db.models import Exists, OuterRef
from django.utils import timezone

from annotate.actions.derivation import mark_stale
from annotate.actions.history import record_event
from annotate.models import Answer, ChosenItem, Item, Member, PracticeItem, Release, Round, Study
from annotate.models.rounds import PRACTICE_ROUND
from corpus.errors import InputError

MOST_CHOSEN = 10_000
MOST_PRACTICE_ITEMS = 100


@dataclass(frozen=True)
class Plan:
    scope: Round.Scope = Round.Scope.ALL
    # Their primary keys, for the scope "chosen".
    items: Sequence[int] = ()
    overlap: int | None = None
    doubled: int = 0
    shuffled: bool = False


@transaction.atomic
def start_round(*, by: Member, plan: Plan) -> Round:
    """Close the current round and begin the next. One in which nothing has been written is planned afresh instead."""
    if plan.scope == Round.Scope.CHOSEN and not 0 < len(plan.items) <= MOST_CHOSEN:
        raise InputError(f"A round takes from 1 to {MOST_CHOSEN:,} chosen items, and that gives {len(plan.items):,}.")
    # With every annotator's lock, no save is under way.
    list(by.study.members.select_for_update(no_key=True).order_by("pk").values_list("pk"))
    current = by.study.current_round
    number = current.number
    if current.answers.exclude(latest=None).exists():
        Round.objects.filter(pk=current.pk, closed_at=None).update(closed_at=timezone.now())
        number += 1
    else:
        current.delete()
    answered = by.study.items.filter(answers__submitted__isnull=False, answers__round__number__gt=PRACTICE_ROUND)
    count = answered.distinct().count() if plan.scope == Round.Scope.UNANSWERED else len(plan.items)
    started = by.study.rounds.create(
        number=number,
        scope=plan.scope,
        scope_count=count,
        overlap=plan.overlap,
        doubled=plan.doubled,
        shuffled=plan.shuffled,
    )
    ChosenItem.objects.bulk_create(
        (ChosenItem(round=started, place=n, item_id=i) for n, i in enumerate(plan.items)), 2000
    )
    record_event(by=by, deed=f"started round {number}, of {started.size:,} item(s)")
    return started


@transaction.atomic
def open_feedback(*, by: Member, past: Round) -> None:
    """What its annotators give for those items from now on is not independent, and is left out of agreement."""
    if not past.closed_at:
        raise InputError("Close the round first, so that nobody can change an answer after seeing the gold.")
    if Round.objects.filter(pk=past.pk, feedback_at=None).update(feedback_at=timezone.now()):
        seen = past.answers.filter(item=OuterRef("item"), annotator=OuterRef("annotator"))
        again = Answer.objects.filter(Exists(seen), round=by.study.current_round, round__number__gt=past.number)
        if again.update(informed=True):
            mark_stale(by.study, Item.objects.filter(pk__in=again.exclude(submitted=None).values("item")))
        record_event(by=by, deed=f"let annotators see where they differ from the gold in round {past.number}")


@transaction.atomic
def set_practice(*, by: Member, release: Release | None, items: Sequence[Item], qualifying_score: int) -> None:
    """Their gold is copied from the release. An annotator who has qualified stays qualified."""
    rows = {row.item_id: row for row in release.rows.filter(item__in=items)} if release else {}
    if lacking := [item.key for item in items if item.pk not in rows]:
        raise InputError(f"The latest release has no gold for item {lacking[0]}. Import or freeze its gold first.")
    if len(items) > MOST_PRACTICE_ITEMS:
        raise InputError(f"There may be at most {MOST_PRACTICE_ITEMS} practice items.")
    shown = Answer.objects.filter(round__study=by.study, round__number=PRACTICE_ROUND).exclude(submitted=None)
    if seen := shown.exclude(item__in=items).first():
        raise InputError(f"Annotators have seen the gold of item {seen.item.key}, so it cannot become real work again.")
    by.study.rounds.get_or_create(number=PRACTICE_ROUND)
    by.study.practice.all().delete()
    PracticeItem.objects.bulk_create(
        PracticeItem(study=by.study, item=item, gold=rows[item.pk].derived.gold) for item in items
    )
    Study.objects.filter(pk=by.study_id).update(practice_count=len(items), qualifying_score=qualifying_score)
    record_event(by=by, deed=f"set {len(items)} practice item(s), with a qualifying score of {qualifying_score}%")
