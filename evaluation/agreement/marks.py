"""What each level compares, and where it lies in the text."""

from typing import NamedTuple

import numpy as np

from evaluation.agreement.arrays import Ints, distinct, joined, numbered, pairs_before, runs, spread
from evaluation.agreement.encoding import NONE
from evaluation.agreement.panels import Panel


class Marks(NamedTuple):
    """In the order of their answers. Two are the same if their keys are. Only marks of one kind can overlap."""

    answer: Ints
    key: Ints
    place: Ints
    kind: Ints


class Stretches(NamedTuple):
    """Ranges of characters or of words."""

    answer: Ints
    kind: Ints
    start: Ints
    end: Ints


def _members(panel: Panel, column: Ints) -> Marks:
    answer, said, _ = panel.rows()
    given = column[said] != NONE
    answer, key = answer[given], column[said[given]]
    kept = distinct(answer, key)
    return Marks(answer[kept], key[kept], key[:0], key[:0])


def phrases(panel: Panel) -> Marks:
    return _members(panel, panel.table.phrase)


def concepts(panel: Panel) -> Marks:
    return _members(panel, panel.table.concept)


def _placed(panel: Panel, column: Ints | None) -> Marks:
    answer, said, copy = panel.rows()
    place, kind = panel.table.place[said], copy if column is None else column[said]
    marked = np.flatnonzero(place != NONE)
    kept = marked[distinct(answer[marked], place[marked], kind[marked] + 1)]
    return Marks(answer[kept], joined(place[kept], kind[kept] + 1), place[kept], kind[kept])


def spans(panel: Panel) -> Marks:
    answer, _, place, _ = _placed(panel, None)
    # Copies are numbered afresh, because a breakdown may heed only the second.
    starts, lengths = runs(joined(answer, place))
    copy = np.arange(len(answer)) - np.repeat(starts, lengths)
    return Marks(answer, joined(place, copy), place, np.zeros_like(place))


def labels(panel: Panel) -> Marks:
    return _placed(panel, panel.table.label)


def links(panel: Panel) -> Marks:
    return _placed(panel, panel.table.concept)


def pieces(panel: Panel, marks: Marks, starts: Ints, ends: Ints) -> tuple[Ints, Stretches]:
    """Each piece of each mark, and before them the mark that each is of."""
    mark, piece = spread(panel.table.first_piece[marks.place], panel.table.first_piece[marks.place + 1])
    return mark, Stretches(marks.answer[mark], marks.kind[mark], starts[piece], ends[piece])


def _along(line: Ints, stretches: Stretches) -> tuple[Ints, Ints, Ints]:
    """Lay the lines end to end. Give the order of the stretches there, and in that order their starts and ends."""
    offset = numbered(line) * (int(stretches.end.max(initial=0)) + 1)
    order = np.argsort(offset + stretches.start, kind="stable")
    return order, (offset + stretches.start)[order], (offset + stretches.end)[order]


def merged(stretches: Stretches) -> Stretches:
    """Join those of one answer and kind that overlap."""
    order, start, end = _along(joined(stretches.answer, stretches.kind + 1), stretches)
    begins = np.flatnonzero(start >= np.append(0, np.maximum.accumulate(end))[:-1])
    first, ends = order[begins], np.maximum.reduceat(stretches.end[order], begins)
    return Stretches(stretches.answer[first], stretches.kind[first], stretches.start[first], ends)


def overlaps(panel: Panel, stretches: Stretches) -> tuple[Ints, Ints]:
    """The stretches of one item and kind, in two answers, that share something. Touching is not overlap."""
    order, start, end = _along(joined(panel.item[stretches.answer], stretches.kind + 1), stretches)
    earlier, later = pairs_before(np.maximum(np.searchsorted(start, end), np.arange(1, len(start) + 1)))
    one, other = order[earlier], order[later]
    kept = (stretches.answer[one] != stretches.answer[other]) & (stretches.kind[one] != NONE)
    return one[kept], other[kept]
