"""An adjudicator's decisions. Each names what they saw by its token, so none is made blind to another's."""

from collections.abc import Callable, Collection, Mapping
from itertools import chain
from uuid import UUID, uuid4

from django.db import transaction
from django.utils import timezone

from annotate.actions.derivation import fresh_rows, mark_stale
from annotate.actions.history import record_event_once
from annotate.actions.studies import lock_study
from annotate.models import Consensus, Decision, Member
from corpus.documents import Mention
from corpus.errors import InputError, excerpt
from evaluation.adjudication import Ruling, Verdict, is_among
from evaluation.rulings import Docket

_MOST_TRIES = 5

# Rulings, each with the likeness of the dispute that it settles.
_Proposal = list[tuple[Ruling, int | None]]


def place_seen(docket: Docket, token: int) -> int:
    if (place := docket.place_with(token)) is None:
        raise InputError("That was decided, or its votes changed, while you looked. Here it is as it stands now.")
    return place


def decide(
    *, by: Member, position: int, token: int, verdict: Verdict, replacement: Mention | None = None, reason: str = ""
) -> None:
    _decide(by, position, token, lambda docket, place: docket.rule(place, verdict, replacement), reason)


def pick_version(
    *, by: Member, position: int, token: int, number: int, offered: Collection[int], reason: str = ""
) -> None:
    """`offered` holds the tokens of all that the adjudicator chose among."""

    def pick(docket: Docket, place: int) -> list[Ruling]:
        return docket.pick(place, number, lambda rival: docket.token(rival) in offered)

    _decide(by, position, token, pick, reason)


def keep_decision(*, by: Member, position: int, token: int, reason: str = "") -> None:
    _decide(by, position, token, Docket.keep, reason)


def _decide(by: Member, position: int, token: int, rule: Callable[[Docket, int], list[Ruling]], reason: str) -> None:
    def propose(row: Consensus) -> _Proposal:
        place = place_seen(row.docket, token)
        dispute = row.derived.outcomes[place].dispute
        rulings = rule(row.docket, place)
        return _settling(rulings, dispute.likeness if dispute and rulings[0].verdict is not Verdict.REOPEN else None)

    _record(by, [position], propose, reason)


def _settling(rulings: list[Ruling], likeness: int | None) -> _Proposal:
    """The first is on the dispute itself, and the others on its rivals."""
    return [(ruling, None if place else likeness) for place, ruling in enumerate(rulings)]


def add_mention(*, by: Member, position: int, mention: Mention, reason: str = "") -> None:
    def propose(row: Consensus) -> _Proposal:
        if is_among(mention, row.derived.outcomes, by.study.open_vocabulary()):
            raise InputError(f"{excerpt(mention.text)} is among this item's mentions already. Accept or edit it there.")
        return [(Ruling(0, Verdict.ADD, mention), None)]

    _record(by, [position], propose, reason)


def decide_alike(*, by: Member, model: Decision, tokens: Mapping[int, Collection[int]]) -> int:
    """Decide like `model` the disputes with these tokens, by item. Return how many were still as they were seen."""
    step = model.step_rulings()

    def propose(row: Consensus) -> _Proposal:
        docket = row.docket
        seen = [place for place in docket.open_alike(model.likeness) if docket.token(place) in tokens[row.position]]
        ruled = (_settling(docket.rule_alike(place, step), model.likeness) for place in seen)
        return list(chain.from_iterable(ruled))

    return sum(decision.likeness is not None for decision in _record(by, list(tokens), propose, model.reason))


def _record(by: Member, positions: list[int], propose: Callable[[Consensus], _Proposal], reason: str) -> list[Decision]:
    step = {"study": by.study, "made_by": by, "reason": reason, "step": uuid4()}
    for _ in range(_MOST_TRIES):
        rows = fresh_rows(by.study_id, positions)
        decisions = [
            Decision(item=row.item, likeness=likeness, **_columns(ruling), **step)
            for row in rows
            for ruling, likeness in propose(row)
        ]
        if not decisions or _commit(by, rows, decisions):
            # A few items are quick, and the adjudicator should not have to wait for a worker.
            fresh_rows(by.study_id, positions)
            return decisions
    raise InputError("This item keeps changing, so nothing was decided. Try again.")


def _columns(ruling: Ruling) -> dict[str, object]:
    return {name: getattr(ruling, name) for name in ("verdict", "subject", "replacement", "seen")}


@transaction.atomic
def _commit(by: Member, rows: list[Consensus], decisions: list[Decision]) -> bool:
    """Unless a row has changed since it was read."""
    study = lock_study(by.study_id)
    read = {row.pk: row.invalidations for row in rows}
    if dict(study.consensus.filter(pk__in=read).values_list("pk", "invalidations")) != read:
        return False
    mark_stale(study, study.items.filter(pk__in={decision.item_id for decision in decisions}))
    Decision.objects.bulk_create(decisions)
    record_event_once(by=by, deed="adjudicated")
    return True


def undo_step(*, by: Member, step: UUID) -> None:
    """Take back what one key did. Any earlier decision holds again."""
    with transaction.atomic():
        study = lock_study(by.study_id)
        decisions = study.decisions.filter(step=step, undone_at=None)
        positions = list(decisions.values_list("item__position", flat=True))
        if positions:
            mark_stale(study, study.items.filter(position__in=positions))
            decisions.update(undone_at=timezone.now(), undone_by=by)
    fresh_rows(by.study_id, positions)
