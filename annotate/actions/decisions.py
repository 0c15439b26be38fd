from collections.abc import Collection

from django.db import transaction
from django.utils import timezone

from annotate.actions.derivation import derive, mark_item_stale, store_derived
from annotate.models import Decision, Item, Member, Study
from corpus.documents import Mention
from evaluation.adjudication import Verdict


def decide(
    *,
    by: Member,
    item: Item,
    verdict: Verdict,
    subject: Mention,
    replacement: Mention | None = None,
    votes: int = 0,
    voters: int = 0,
) -> None:
    """`votes` and `voters` are those that the adjudicator saw, so that a later change can be flagged."""
    with transaction.atomic():
        mark_item_stale(by.study, item)
        Decision.objects.create(
            item=item, verdict=verdict, subject=subject, replacement=replacement, votes=votes, voters=voters, made_by=by
        )
    _refresh(item)


def undo_decisions(*, by: Member, item: Item, decisions: Collection[int]) -> None:
    with transaction.atomic():
        mark_item_stale(by.study, item)
        item.decisions.filter(pk__in=decisions, undone_at=None).update(undone_at=timezone.now())
    _refresh(item)


def _refresh(item: Item) -> None:
    # One item is quick, and the adjudicator should not have to wait for a worker.
    study = Study.objects.select_related("vocabulary").get(pk=item.study_id)
    rows = list(study.stale_consensus.filter(item=item).select_related("item"))
    results = derive(study, rows)
    with transaction.atomic():
        store_derived(study, rows, results)
