from django.db import transaction

from annotate.actions.history import record_event_once
from annotate.models import Member, StoredResorting
from corpus.errors import InputError
from evaluation.failures.causes import Resorting


@transaction.atomic
def resort_failure(*, by: Member, resorting: Resorting, words: str) -> None:
    """A later word on the same failure and item takes the place of an earlier one."""
    if resorting.cause not in resorting.failure.alternatives:
        raise InputError("Choose one of the listed kinds.")
    by.study.resortings.create(resorting=resorting, words=words, made_by=by)
    record_event_once(by=by, deed="re-sorted failures")


@transaction.atomic
def undo_resorting(*, by: Member, stored: StoredResorting) -> None:
    stored.delete()
    record_event_once(by=by, deed="undid re-sortings of failures")
