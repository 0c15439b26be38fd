"""Answers as flat arrays. A unit is a word that someone marked, or a concept that someone listed."""

from array import array
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from corpus.documents import Span
from evaluation.consensus.pools import Pools

Indices = NDArray[np.intc]

# Nobody can count the concepts that might have been listed. The more there are, the more two votes for one mean.
_POSSIBLE_FOR_EACH_LISTED = 3


class Units(NamedTuple):
    """One item's units."""

    # For each voter, the units that they gave.
    given: Mapping[str, Sequence[int]]
    # For each unit its word, or "" for a concept.
    forms: Sequence[str]
    # How many units there could have been, with those that nobody gave.
    possible: int


class Arrays(NamedTuple):
    possible: Indices
    answer_item: Indices
    unit_item: Indices
    vote_unit: Indices
    vote_answer: Indices


def marked_units(pools: Pools) -> tuple[Units, list[int]]:
    """Also return the word number of each unit."""
    spans: defaultdict[str, list[Span]] = defaultdict(list)
    for pool in pools.marked:
        for annotator, mention in pool.given.items():
            spans[annotator] += mention.spans
    words = {
        voter: [word for first, after in pools.words.touched(tuple(spans[voter])) for word in range(first, after)]
        for voter in pools.voters
    }
    numbers = sorted(set().union(*words.values()))
    unit_of = {word: unit for unit, word in enumerate(numbers)}
    given = {voter: [unit_of[word] for word in marked] for voter, marked in words.items()}
    return Units(given, [pools.words.forms[word] for word in numbers], len(pools.words)), numbers


def listed_units(pools: Pools) -> Units:
    given: dict[str, list[int]] = {voter: [] for voter in pools.voters}
    for unit, pool in enumerate(pools.listed):
        for annotator in pool.annotators:
            given[annotator].append(unit)
    return Units(given, [""] * len(pools.listed), len(pools.listed) * _POSSIBLE_FOR_EACH_LISTED)


class Evidence:
    """The units of many items, at four bytes a number."""

    def __init__(self) -> None:
        self.annotators: dict[str, int] = {}
        self.forms: dict[str, int] = {}
        self.occurrences: Counter[str] = Counter()
        self.answer_annotator, self.unit_form = array("i"), array("i")
        self._columns = [array("i") for _ in Arrays._fields]

    def add(self, units: Units) -> None:
        possible, answer_item, unit_item, vote_unit, vote_answer = self._columns
        item, first_unit = len(possible), len(unit_item)
        possible.append(units.possible)
        unit_item.extend([item] * len(units.forms))
        self.unit_form.extend([self.forms.setdefault(form, len(self.forms)) for form in units.forms])
        for annotator, given in units.given.items():
            vote_unit.extend([first_unit + unit for unit in given])
            vote_answer.extend([len(answer_item)] * len(given))
            answer_item.append(item)
            self.answer_annotator.append(self.annotators.setdefault(annotator, len(self.annotators)))

    def arrays(self) -> Arrays:
        return Arrays(*(np.frombuffer(column, np.intc) for column in self._columns))
