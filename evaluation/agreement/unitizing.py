"""Krippendorff's (2004) alpha for unitizing, over characters.

An annotator's continuum is the items that they answered, end to end in the order of their ids. A mark in several pieces
is several units, and one annotator's marks of one kind that overlap are one.
"""

from collections.abc import Callable

import numpy as np

from evaluation.agreement.arrays import Floats, Ints, distinct, grouped, joined, runs, share, total
from evaluation.agreement.marks import Marks, Stretches, merged, overlaps, pieces
from evaluation.agreement.panels import Panel
from evaluation.agreement.results import Measured


def alpha_unitizing(panel: Panel, marks_of: Callable[[Panel], Marks]) -> Measured:
    answer, kind, start, end, distance = panel.in_parts(lambda part: _distances(part, marks_of(part)))
    answer = np.searchsorted(panel.answers, answer)
    item, characters = panel.item[answer], panel.table.characters[panel.items].astype(int)
    rated = panel.left_out(characters * panel.voters)
    observed = share(panel.left_out(distance / (panel.voters[item] - 1), item), rated)

    # The annotators' continua follow each other on one line.
    order = np.argsort(joined(panel.annotator, panel.table.id[panel.items][panel.item]), kind="stable")
    lengths = characters[panel.item[order]]
    offsets = np.cumsum(lengths) - lengths
    breaks = np.append(offsets[runs(panel.annotator[order])[0]], lengths.sum())
    place = offsets[np.argsort(order)][answer] + start
    expected = np.zeros(len(rated))
    for units in grouped(kind):
        length = (end[units] - start[units]).astype(float)
        gaps = np.sort(np.append(place[units], breaks[1:])) - np.sort(np.append(place[units] + length, breaks[:-1]))
        expected += np.nan_to_num(_expected(panel, item[units], length, np.sort(gaps), rated))
    alpha = 1 - share(observed, expected)
    # One long mark that others missed outweighs many small shifts, and a sample with none such seems surer than it is.
    weights = (end - start).astype(float) ** 2
    effective_units = weights.sum() ** 2 / (weights @ weights) if len(weights) else 1
    no_room = "The marks leave chance no room to differ."
    return panel.measured(alpha, characters.sum(), "characters", no_room, lowest=-1, most_trials=2 * effective_units)


def _distances(panel: Panel, marks: Marks) -> tuple[Ints, Ints, Ints, Ints, Floats]:
    """The units, each with its share of the squared differences from every other answer, counted both ways."""
    units: Stretches = merged(pieces(panel, marks, panel.table.start, panel.table.end)[1])
    start, end, count = units.start.astype(float), units.end.astype(float), len(units.start)
    one, other = overlaps(panel, units)
    shifts = total(one, (start[one] - start[other]) ** 2 + (end[one] - end[other]) ** 2, count)
    unit, facing = np.concatenate((one, other)), units.answer[np.concatenate((other, one))]
    unmet = panel.voters[panel.item[units.answer]] - 1 - np.bincount(unit[distinct(unit, facing)], minlength=count)
    return panel.answers[units.answer], units.kind, units.start, units.end, 2 * (shifts + unmet * (end - start) ** 2)


def _expected(panel: Panel, item: Ints, length: Floats, gaps: Floats, rated: Floats) -> Floats:
    """For one kind, without each block and then with all. Gaps cross items, so a block is given its share of them."""
    wide = np.searchsorted(gaps, length)
    fits = np.append(np.cumsum(gaps[::-1])[::-1], 0)[wide] - (len(gaps) - wide) * (length - 1)
    unmarked = rated - panel.left_out(length, item)
    in_gaps = panel.left_out(length**2 * fits, item) * (unmarked / unmarked[-1] if unmarked[-1] else 0)
    others = panel.left_out(np.ones(len(item)), item) - 1
    overlapping = others / 3 * panel.left_out(2 * length**3 - 3 * length**2 + length, item)
    return share(2 * (overlapping + in_gaps), rated * (rated - 1) - panel.left_out(length * (length - 1), item))
