"""Expectation and maximisation for Dawid and Skene's model of yes-or-no votes, with priors."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from evaluation.consensus.reliability.evidence import Arrays, Evidence, Indices
from evaluation.consensus.reliability.fits import Model, Rates, Trust

Values = NDArray[np.float64]

# Each estimate is drawn towards a wider one, as if it had so many more units that were just like that.
_STUDY_TO_DEFAULT = 10
_ANNOTATOR_TO_STUDY = 20
_ANSWER_TO_ANNOTATOR = 100
_WORD_TO_STUDY = 20
_MOST_WORDS = 5000
_LEAST_OCCURRENCES = 5
_MOST_ROUNDS = 50
_MOST_MISSED = 0.5
_TOLERANCE = 1e-4
# Each pass but the first learns how careless each answer is. A list is too short to show that.
MARKED_PASSES, LISTED_PASSES = 6, 1


class Beliefs(NamedTuple):
    # For each unit, the probability that it is right.
    right: Values
    # For each answer, the log odds that one of its votes adds.
    weights: Values
    # For each unit, the log odds that all of its votes and silences add.
    said: Values


def believe(arrays: Arrays, hit: Values, stray: Values, prior: Values, passes: int) -> Beliefs:
    """Given the rates of each answer's annotator, and the prior of each unit."""
    possible, answer_item, unit_item, vote_unit, vote_answer = arrays
    usual = stray
    for passes_left in reversed(range(passes)):
        # A vote for something never counts against it.
        stray = np.minimum(stray, hit)
        silence = np.log((1 - hit) / (1 - stray))
        weights = np.log(hit / stray) - silence
        said = _sums(answer_item, silence, possible)[unit_item] + _sums(vote_unit, weights[vote_answer], prior)
        right = _posterior(prior, said)
        if passes_left:
            # A careful person has careless moments, so each answer has a rate of strays of its own.
            strays = _sums(vote_answer, (1 - right)[vote_unit], hit)
            chances = (possible - _sums(unit_item, right, possible))[answer_item]
            stray = (strays + _ANSWER_TO_ANNOTATOR * usual) / (chances + _ANSWER_TO_ANNOTATOR)
    return Beliefs(right, weights, said)


def estimate(evidence: Evidence, passes: int) -> Model:
    arrays = possible, answer_item, unit_item, vote_unit, vote_answer = evidence.arrays()
    if not len(unit_item):
        return Model()
    annotator = np.frombuffer(evidence.answer_annotator, np.intc)
    vote_annotator = annotator[vote_answer]
    items = np.bincount(annotator)
    given = np.bincount(vote_annotator, minlength=len(items))
    seen = _sums(annotator, possible[answer_item].astype(float), items)
    common = _common_words(evidence)
    # The last place stands for all the other words.
    places = {form: place for place, form in enumerate(common)}
    unit_word = np.array([places.get(form, len(common)) for form in evidence.forms])[evidence.unit_form]
    occurrences = np.array([*map(evidence.occurrences.get, common), 0], float)
    occurrences[-1] = possible.sum() - occurrences.sum()

    default = Model()
    right = by_votes = np.bincount(vote_unit) / np.bincount(answer_item)[unit_item]
    hit = np.full(len(items), default.typical.hit)
    for _ in range(_MOST_ROUNDS):
        # What everyone missed leaves no unit, so each unit that was found also stands for its share of those.
        missed_by_all = np.exp(_sums(answer_item, np.log(1 - hit)[annotator], possible))
        stands_for = 1 / (1 - np.minimum(missed_by_all, _MOST_MISSED))[unit_item]
        found = _sums(vote_annotator, right[vote_unit], items)
        findable = _sums(annotator, _sums(unit_item, right * stands_for, possible)[answer_item], items)
        strays = given - found
        typical_hit, hit = _shrunk(found, findable, default.typical.hit, _ANNOTATOR_TO_STUDY)
        typical_stray, stray = _shrunk(
            strays, np.maximum(seen - findable, strays), default.typical.stray, _ANNOTATOR_TO_STUDY
        )
        # A word's prior is learned without that prior, or one person's habit would confirm itself.
        in_mentions = np.minimum(_sums(unit_word, by_votes * stands_for, occurrences), occurrences)
        overall, priors = _shrunk(in_mentions, occurrences, default.prior, _WORD_TO_STUDY)
        beliefs = believe(arrays, hit[annotator], stray[annotator], priors[unit_word], passes)
        earlier, right, by_votes = right, beliefs.right, _posterior(overall, beliefs.said)
        if np.abs(right - earlier).mean() < _TOLERANCE:
            break
    records = {
        name: Trust(
            Rates(_rate(hit[place]), _rate(stray[place])),
            int(items[place]),
            int(given[place]),
            round(float(found[place]), 3),
            round(float(findable[place]), 3),
        )
        for name, place in sorted(evidence.annotators.items())
    }
    word_priors = dict(zip(common, map(_rate, priors), strict=False))
    return Model(records, Rates(_rate(typical_hit), _rate(typical_stray)), _rate(priors[-1]), word_priors)


def _posterior(prior: Values | float, log_odds: Values) -> Values:
    return np.asarray(0.5 + 0.5 * np.tanh((np.log(prior / (1 - prior)) + log_odds) / 2))


def _sums(groups: Indices, values: Values, one_for_each: NDArray[np.generic]) -> Values:
    return np.bincount(groups, values, len(one_for_each)).astype(float, copy=False)


def _shrunk(counts: Values, totals: Values, default: float, strength: int) -> tuple[float, Values]:
    """The rate over all, and each one's own rate drawn towards it."""
    overall = (counts.sum() + _STUDY_TO_DEFAULT * default) / (totals.sum() + _STUDY_TO_DEFAULT)
    return overall, (counts + strength * overall) / (totals + strength)


def _common_words(evidence: Evidence) -> list[str]:
    counts = sorted((-count, form) for form, count in evidence.occurrences.items() if count >= _LEAST_OCCURRENCES)
    return [form for _, form in counts[:_MOST_WORDS]]


def _rate(value: float) -> float:
    """Never certain, and rounded so that the order of the sums leaves no trace."""
    return min(max(float(f"{value:.4g}"), 1e-6), 0.9999)
