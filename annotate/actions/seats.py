"""Sharing the disputed items among adjudicators, worst first, and their discussion of an item."""

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from annotate.actions.derivation import fresh_rows
from annotate.actions.studies import lock_study
from annotate.models import Comment, Item, Member, OpenDispute, Seat

_MOST_SKIPPED = 500
# After a change of rule the queue is out of date until a worker has been through it.
_MOST_STALE_ITEMS = 20


def seat_of(member: Member) -> Seat:
    return Seat.objects.filter(member=member).first() or Seat(member=member)


def others_seats(member: Member) -> QuerySet[Seat]:
    held = Seat.objects.filter(member__study=member.study_id, taken_at__gt=timezone.now() - Seat.HELD_FOR)
    return held.exclude(member=member)


def disputes_of_kind(member: Member, kind: str) -> QuerySet[OpenDispute]:
    return member.study.open_disputes.filter(kind=kind) if kind else member.study.open_disputes.all()


def sit_at(*, by: Member, position: int) -> None:
    _change_seat(by, position=position, taken_at=timezone.now())


def take_next_item(*, by: Member, kind: str = "") -> int | None:
    """The position of the item with the worst open dispute that they have not skipped and nobody else has open."""
    disputes = disputes_of_kind(by, kind)
    for _ in range(_MOST_STALE_ITEMS):
        with transaction.atomic():
            lock_study(by.study_id)
            taken = [*seat_of(by).skipped, *others_seats(by).values_list("position", flat=True)]
            worst = disputes.exclude(position__in=taken).order_by("-severity", "position").first()
            sit_at(by=by, position=worst.position if worst else 0)
        if not worst:
            return None
        fresh_rows(by.study_id, [worst.position])
        if disputes.filter(position=worst.position).exists():
            break
    return worst.position if worst else None


def skip_item(*, by: Member, position: int) -> None:
    _change_seat(by, skipped=[*seat_of(by).skipped, position][-_MOST_SKIPPED:])


def return_to_skipped(*, by: Member) -> None:
    _change_seat(by, skipped=[])


def hide_names(*, by: Member, hidden: bool) -> None:
    _change_seat(by, hides_names=hidden)


def _change_seat(by: Member, **changes: object) -> None:
    if not Seat.objects.filter(member=by).update(**changes):
        Seat.objects.update_or_create(member=by, defaults=changes)


def comment_on(*, by: Member, item: Item, text: str) -> None:
    Comment.objects.create(item=item, author=by, text=text)
