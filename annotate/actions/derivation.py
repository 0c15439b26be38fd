"""Keeping each item's cleaning, consensus and gold in step with its answers and decisions."""

from collections import defaultdict
from collections.abc import Collection, Sequence

from django.db import transaction
from django.db.models import F, QuerySet

from annotate.actions.cleaning_index import clean_items, index_cleaning, unaffected_since
from annotate.actions.studies import lock_study
from annotate.models import Answer, Consensus, Decision, Derived, Item, Revision, StoredFit, Study
from annotate.models.adjudication import replace_open_disputes
from annotate.models.prepared import insert, prepared_update, update
from annotate.models.rounds import PRACTICE_ROUND
from corpus.documents import Answers, Document
from evaluation.adjudication import Ruling, adjudicate, gold_mentions
from evaluation.cleaning import Cleaned
from evaluation.consensus import RELIABILITY, Rule, count_votes, rule_named
from evaluation.disputes import digest


def mark_stale(study: Study, items: QuerySet[Item]) -> None:
    """Call this in the transaction that changes the items' votes or decisions."""
    Study.objects.filter(pk=study.pk).update(version=F("version") + 1)
    Consensus.objects.filter(item__in=items).update(fresh_for=0, invalidations=F("invalidations") + 1)
    first_answered = items.filter(consensus=None).values_list("pk", "position").distinct()
    rows = [Consensus(item_id=pk, study=study, position=place) for pk, place in first_answered]
    Consensus.objects.bulk_create(rows)


_count_change = prepared_update(Study, version=F("version") + 1)
_invalidate = prepared_update(Consensus, fresh_for=0, invalidations=F("invalidations") + 1)


def mark_item_stale(study: Study, item: Item) -> None:
    """The same for one item, in as few queries as can be: annotators wait for it."""
    _count_change(study.pk)
    if not _invalidate(item.pk):
        insert(Consensus(item_id=item.pk, study_id=study.pk, position=item.position))


def submitted_answers(items: Collection[int]) -> QuerySet[Answer]:
    """In this order, an annotator's answer from a later round replaces one from an earlier round."""
    real = Answer.objects.filter(Answer.VISIBLE, item__in=items, submitted__isnull=False)
    return real.exclude(round__number=PRACTICE_ROUND).order_by("annotator__annotator_number", "round")


def derive(study: Study, rows: Sequence[Consensus]) -> list[Derived]:
    """Compute the rows afresh. The study and the rows must have been read before this reads the answers."""
    items = [row.item_id for row in rows]
    revisions: defaultdict[int, dict[str, Revision]] = defaultdict(dict)
    independent: defaultdict[int, dict[str, Revision]] = defaultdict(dict)
    voting = submitted_answers(items).filter(annotator__exclusion_reason="")
    for answer in voting.select_related("submitted", "annotator"):
        if answer.submitted:
            revisions[answer.item_id][answer.annotator.pseudonym] = answer.submitted
        if answer.independent:
            independent[answer.item_id][answer.annotator.pseudonym] = answer.independent
    rulings = defaultdict(list)
    for decision in Decision.objects.filter(item__in=items, undone_at=None).order_by("pk"):
        rulings[decision.item_id].append(decision.as_ruling())
    cleaned = clean_items(study, [(row.item, _typed(revisions[row.item_id])) for row in rows])
    informed = [row.item for row in rows if independent[row.item_id] != revisions[row.item_id]]
    earlier = dict(zip(informed, clean_items(study, [(i, _typed(independent[i.pk])) for i in informed]), strict=True))
    rule = StoredFit.of(study.pk) if study.rule == RELIABILITY else rule_named(study.rule)
    return [
        _derive_item(study, rule, row.item, revisions[row.item_id], result, earlier.get(row.item), rulings[row.item_id])
        for row, result in zip(rows, cleaned, strict=True)
    ]


def _typed(revisions: dict[str, Revision]) -> Answers:
    return {annotator: revision.mentions for annotator, revision in revisions.items()}


def _derive_item(
    study: Study,
    rule: Rule,
    item: Item,
    revisions: dict[str, Revision],
    cleaning: Cleaned,
    earlier: Cleaned | None,
    rulings: list[Ruling],
) -> Derived:
    vocabulary = study.open_vocabulary()
    typed, (cleaned, changes, held) = _typed(revisions), cleaning
    candidates = count_votes(Document(item.key, item.text, {}, cleaned), rule, vocabulary)
    outcomes = adjudicate(candidates, rulings, len(typed), vocabulary)
    read = [revision.pk for revision in revisions.values()]
    return Derived(
        read,
        typed,
        cleaned,
        changes,
        outcomes,
        gold_mentions(outcomes, vocabulary),
        independent=earlier.answers if earlier else None,
        held=held,
        independent_changes=earlier.changes + earlier.held if earlier else [],
    )


def store_derived(study: Study, rows: Sequence[Consensus], results: Sequence[Derived]) -> None:
    """Call this in a transaction. A row that went stale again since it was read is left stale."""
    # `mark_stale` takes this lock first too, so the two cannot deadlock over the rows.
    if lock_study(study.pk).fit_number != study.fit_number and study.rule == RELIABILITY:
        return
    # Not `stale_consensus`, whose index the planner may prefer to the keys.
    now = Consensus.objects.filter(pk__in=[row.pk for row in rows]).values_list("pk", "invalidations", "fresh_for")
    waiting = {(pk, invalidations) for pk, invalidations, fresh_for in now if fresh_for < study.rules_version}
    computed = unaffected_since(study, list(zip(rows, results, strict=True)))
    stored = [(row, derived) for row, derived in computed if (row.pk, row.invalidations) in waiting]
    votes_changed = False
    for row, derived in stored:
        columns = _columns(study, derived)
        update(Consensus(item_id=row.pk, **columns), *columns)
        votes_changed |= columns["votes_digest"] != row.votes_digest
    if votes_changed:
        Study.objects.filter(pk=study.pk).update(votes_version=F("votes_version") + 1)
    index_cleaning(study, stored)
    replace_open_disputes(study, {row.position: derived.outcomes for row, derived in stored})


def _columns(study: Study, derived: Derived) -> dict[str, object]:
    return {
        "fresh_for": study.rules_version,
        "derived": derived,
        "votes_digest": digest((derived.cleaned, study.vocabulary_id)),
        "voters": len(derived.typed),
        "cleaning_changes": len(derived.changes),
        "gold_mentions": len(derived.gold),
        "open_disputes": sum(outcome.is_open for outcome in derived.outcomes),
        "flagged_decisions": sum(outcome.votes_changed for outcome in derived.outcomes),
    }


def fresh_rows(study_id: int, positions: Collection[int]) -> list[Consensus]:
    """The rows of a few items, derived now if they are stale."""
    study = Study.objects.select_related("vocabulary__stored").get(pk=study_id)
    rows = list(study.consensus.filter(position__in=positions).select_related("item").order_by("position"))
    if stale := [row for row in rows if row.fresh_for < study.rules_version]:
        results = derive(study, stale)
        with transaction.atomic():
            store_derived(study, stale, results)
        for row, derived in zip(stale, results, strict=True):
            row.derived = derived
    return rows
