"""Tracing a mention back to its votes, their cleaning and its decisions, in the consensus or in a release."""

from collections.abc import Sequence
from dataclasses import dataclass

from annotate.models import Decision, Derived
from evaluation.adjudication import Outcome
from evaluation.provenance import Vote, votes_for

OUTCOMES_ON_A_PAGE = 50


@dataclass(frozen=True)
class Traced:
    outcome: Outcome
    voters: int
    votes: list[Vote]
    decisions: list[Decision]


def traced(derived: Derived, places: Sequence[int]) -> list[Traced]:
    outcomes = [derived.outcomes[place] for place in places]
    ruled = [ruling.id for outcome in outcomes for ruling in outcome.rulings]
    decisions = Decision.objects.select_related("made_by__user").in_bulk(ruled)
    return [
        Traced(
            outcome,
            len(derived.typed),
            votes_for(outcome.candidate, derived.cleaned, derived.changes),
            [decisions[ruling.id] for ruling in outcome.rulings],
        )
        for outcome in outcomes
    ]
