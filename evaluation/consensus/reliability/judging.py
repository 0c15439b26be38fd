"""One item's candidates, each with its probability under a fit."""

from bisect import bisect_left, insort
from collections.abc import Iterable, Iterator
from itertools import accumulate
from math import fsum

import numpy as np
from msgspec.structs import replace

from evaluation.consensus.candidates import Candidate
from evaluation.consensus.extents import Spans, Words
from evaluation.consensus.marked import Weights
from evaluation.consensus.pools import Pools
from evaluation.consensus.reliability.estimation import LISTED_PASSES, MARKED_PASSES, believe
from evaluation.consensus.reliability.evidence import Evidence, Units, listed_units, marked_units
from evaluation.consensus.reliability.fits import Fit, Model
from evaluation.consensus.thresholds import THRESHOLDS

# Even a vote that tells nothing breaks a tie.
_LEAST_WEIGHT = 0.01
# So that thousands of long marks over thousands of short ones are not quadratic.
_MOST_RIVALS = 50


def judge(pools: Pools, fit: Fit) -> list[Candidate]:
    marked = _judge_marked(pools, fit) if pools.marked else []
    return [*marked, *(_judge_listed(pools, fit) if pools.listed else [])]


def _believe(units: Units, model: Model, passes: int) -> tuple[list[float], dict[str, float]]:
    """The probability of each unit, and the weight of each voter."""
    evidence = Evidence()
    evidence.add(units)
    rates = [model.rates(voter) for voter in units.given]
    right, weights, _ = believe(
        evidence.arrays(),
        np.array([rate.hit for rate in rates]),
        np.array([rate.stray for rate in rates]),
        np.array([model.word_priors.get(form, model.prior) for form in units.forms]),
        passes,
    )
    rounded = [max(round(weight, 4), _LEAST_WEIGHT) for weight in weights.tolist()]
    return right.tolist(), dict(zip(units.given, rounded, strict=True))


def _is_likely(candidate: Candidate, probability: float, voters: int) -> bool:
    """What everyone gave passes. One vote of two waits for a decision, because neither can be shown the better."""
    return len(candidate.annotators) == voters or (round(probability, 4) > 0.5 and voters > 2)


def _scored(candidate: Candidate, probability: float, voters: int) -> Candidate:
    passes = candidate.passes and _is_likely(candidate, probability, voters)
    return replace(candidate, mention=replace(candidate.mention, score=round(probability, 4)), passes=passes)


def _judge_listed(pools: Pools, fit: Fit) -> list[Candidate]:
    right, _ = _believe(listed_units(pools), fit.listed, LISTED_PASSES)
    voters = len(pools.voters)
    return [
        _scored(pool.candidate(THRESHOLDS["any"], voters), probability, voters)
        for pool, probability in zip(pools.listed, right, strict=True)
    ]


class _WordProbabilities:
    def __init__(self, words: Words, numbers: list[int], probabilities: list[float]) -> None:
        self._words, self._numbers = words, numbers
        # In whole millionths, so that equal sums are equal whatever came before them.
        self._before = [0, *accumulate(round(probability * 1e6) for probability in probabilities)]

    def _expected(self, spans: Spans) -> tuple[float, int]:
        """How many of a mark's words are expected to be right, and how many it has."""
        right = words = 0
        for first, after in self._words.touched(spans):
            # Every word of a mark is a unit, so its units follow each other.
            unit = bisect_left(self._numbers, first)
            right += self._before[unit + after - first] - self._before[unit]
            words += after - first
        return right / 1e6, words

    def mean(self, spans: Spans) -> float | None:
        right, words = self._expected(spans)
        return right / words if words else None

    def gain(self, spans: Spans) -> float:
        """The right words that a mark is expected to add to the gold, less the wrong ones."""
        right, words = self._expected(spans)
        return 2 * right - words


def _judge_marked(pools: Pools, fit: Fit) -> Iterator[Candidate]:
    """The best supported take their places first. One that overlaps them must have been given along with them."""
    units, numbers = marked_units(pools)
    right, weights = _believe(units, fit.marked, MARKED_PASSES)
    by_word = _WordProbabilities(pools.words, numbers, right)
    voters = len(pools.voters)
    concordance = {voter: fit.concordance.get(voter, 0.5) if voters > 2 else 1 for voter in pools.voters}
    candidates = [_with_likeliest_spans(pool.weighed(weights, concordance), by_word) for pool in pools.marked]
    candidates.sort(key=lambda c: (-_weight(c.annotators, weights), -by_word.gain(c.mention.spans)))
    # Ends, starts and annotators. These pieces never overlap, so their starts are in order too.
    taken: list[tuple[int, int, list[str]]] = []
    for candidate in candidates:
        spans, own = candidate.mention.spans, set(candidate.annotators)
        probability = by_word.mean(spans)
        if probability is None:
            probability = _weight(own, weights) / _weight(pools.voters, weights)
        rivals = [
            annotators
            for start, end in spans
            for place in [bisect_left(taken, (start + 1,))]
            for _, begins, annotators in taken[place : place + _MOST_RIVALS]
            if begins < end
        ]
        for others in rivals:
            together = _weight(own.intersection(others), weights) / _weight(own.union(others), weights)
            probability = min(probability, together)
        if not rivals and _is_likely(candidate, probability, voters):
            for start, end in spans:
                insort(taken, (end, start, candidate.annotators))
        yield _scored(candidate, probability, voters)


def _weight(annotators: Iterable[str], weights: Weights) -> float:
    return fsum(weights[annotator] for annotator in annotators)


def _with_likeliest_spans(candidate: Candidate, by_word: _WordProbabilities) -> Candidate:
    """The elected spans stand, unless a version's are better by more than two words.

    Slips of one word are common and coincide, which a vote on whole marks withstands better than one on each word.
    """
    elected = candidate.mention
    best = max(
        (version.mention for version in candidate.versions), key=lambda m: by_word.gain(m.spans), default=elected
    )
    if best is elected or by_word.gain(best.spans) <= by_word.gain(elected.spans) + 2:
        return candidate
    return replace(candidate, mention=replace(elected, text=best.text, spans=best.spans))
