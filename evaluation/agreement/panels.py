"""Some of the answers, with the pairs among them and the blocks of documents that are resampled."""

from collections.abc import Callable
from functools import cached_property
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from evaluation.agreement.arrays import Floats, Ints, Mask, joined, numbered, pairs_before, runs, spread, total
from evaluation.agreement.encoding import Table
from evaluation.agreement.results import Measured
from evaluation.intervals import blocks_of, from_left_out

# About how many pairs of mentions are looked at together.
_PART = 400_000


class Rows(NamedTuple):
    answer: Ints
    said: Ints
    copy: Ints


class Cells(NamedTuple):
    """A cell is a pair of annotators in a block. They are in the order of their pairs."""

    of_comparison: Ints
    pair: Ints
    block: Ints
    # For each pair, its two annotators.
    annotators: tuple[Ints, Ints]


class Panel:
    """Its items and answers are numbered from 0. A comparison is two answers to one item."""

    def __init__(self, table: Table, answers: Ints, heeded: Mask | None = None) -> None:
        """Take the table's answers in their order. `heeded` says which of the things said are to count."""
        self.table, self.heeded = table, heeded
        _, voters = runs(table.item[answers])
        self.answers = answers[np.repeat(voters > 1, voters)]
        self.first_answer, self.voters = runs(table.item[self.answers])
        self.items = table.item[self.answers[self.first_answer]]
        self.item = np.repeat(np.arange(len(self.items)), self.voters)
        self.annotator = table.annotator[self.answers]
        self._stops = (self.first_answer + self.voters)[self.item]

    def only(self, answers: Mask) -> "Panel":
        return self if answers.all() else Panel(self.table, self.answers[answers], self.heeded)

    def rows(self) -> Rows:
        table = self.table
        answer, row = spread(table.first_row[self.answers], table.first_row[self.answers + 1])
        kept = slice(None) if self.heeded is None else self.heeded[table.said[row]]
        return Rows(answer[kept], table.said[row[kept]], table.copy[row[kept]])

    @cached_property
    def comparisons(self) -> tuple[Ints, Ints]:
        return pairs_before(self._stops)

    def count_comparisons(self, first: Ints, second: Ints, weights: Floats | None = None) -> Floats:
        """How often each comparison is among these, whose first answers must be the earlier."""
        later = self._stops - np.arange(1, len(self.answers) + 1)
        comparison = (np.cumsum(later) - later)[first] + second - first - 1
        return np.bincount(comparison, weights, int(later.sum())).astype(float)

    def by_item(self, of_comparisons: Floats | Mask) -> Floats:
        return total(self.item[self.comparisons[0]], of_comparisons, len(self.items))

    def in_parts(self, count: Callable[["Panel"], tuple[Any, ...]]) -> list[Any]:
        """Join the arrays that `count` gives for a few items at a time, which bounds the memory that it takes."""
        sizes = np.diff(self.table.first_row)[self.answers] + 1
        starts, _ = runs(np.cumsum(total(self.item, sizes, len(self.items)) * self.voters).astype(int) // _PART)
        if len(starts) < 2:
            return list(count(self))
        edges = pairwise([*self.first_answer[starts], len(self.answers)])
        parts = [count(Panel(self.table, self.answers[start:stop], self.heeded)) for start, stop in edges]
        return [np.concatenate(arrays) for arrays in zip(*parts, strict=True)]

    @cached_property
    def _sources(self) -> Ints:
        return numbered(self.table.source[self.items])

    @cached_property
    def documents(self) -> int:
        return int(self._sources.max(initial=-1)) + 1

    @cached_property
    def block(self) -> Ints:
        return blocks_of(self.documents)[self._sources]

    @cached_property
    def blocks(self) -> int:
        return int(self.block.max(initial=-1)) + 1

    @cached_property
    def cells(self) -> Cells:
        first, second = self.comparisons
        one, other, block = self.annotator[first], self.annotator[second], self.block[self.item[first]]
        of_comparison = numbered(joined(one, other, block))
        example = np.zeros(int(of_comparison.max(initial=-1)) + 1, int)
        example[of_comparison] = np.arange(len(first))
        starts, lengths = runs(joined(one[example], other[example]))
        pair = np.repeat(np.arange(len(starts)), lengths)
        return Cells(of_comparison, pair, block[example], (one[example[starts]], other[example[starts]]))

    def left_out(self, values: Ints | Floats, items: Ints | None = None) -> Floats:
        """The sum of the items' values without each block in turn, and last with them all."""
        sums = total(self.block if items is None else self.block[items], values, self.blocks + 1)
        return float(sums.sum()) - sums

    def measured(self, left_out: Floats, units: float, unit: str, otherwise: str, **limits: float) -> Measured:
        """`left_out` is a figure without each block in turn, and last with them all."""
        found = from_left_out(left_out[-1], left_out[:-1], **limits)
        reason = otherwise if found.value is None else None
        return Measured(found.value, found.low, found.high, self.documents, int(units), unit, reason)
