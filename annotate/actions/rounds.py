"""Planning rounds and practice, and opening a round's feedback."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.db import transaction
from django.utils import timezone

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
    started = by.study.rounds.create(
        number=number,
        scope=plan.scope,
        scope_count=len(plan.items),
        disregarded=list(by.study.members.exclude(exclusion_reason="").values_list("pk", flat=True)),
        overlap=plan.overlap,
        doubled=plan.doubled,
        shuffled=plan.shuffled,
    )
    if plan.scope == Round.Scope.UNANSWERED:
        started.scope_count = started.earlier_answers.values("item").distinct().count()
        started.save(update_fields=["scope_count"])
        if started.scope_count and not started.size:
            raise InputError("Every item has an answer, so that round would be empty.")
    ChosenItem.objects.bulk_create(
        (ChosenItem(round=started, place=n, item_id=i) for n, i in enumerate(plan.items)), 2000
    )
    record_event(by=by, deed=f"started round {number}, of {started.size:,} item(s)")
    return started


@transaction.atomic
def open_feedback(*, by: Member, past: Round, release: Release | None) -> None:
    """The gold is a release's, because the live consensus would show what others answer in the open round."""
    if not past.closed_at:
        raise InputError("Close the round first, so that nobody can change an answer after seeing the gold.")
    if release is None or (
        not release.summary.imported_from
        and past.answers.filter(touched_at__gt=release.finished_at).exclude(submitted=None).exists()
    ):
        raise InputError("Adjudicate this round and freeze a release first. That is the gold that annotators will see.")
    if Round.objects.filter(pk=past.pk, feedback=None).update(feedback=release):
        record_event(by=by, deed=f"let annotators compare round {past.number} with release {release.number}")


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
