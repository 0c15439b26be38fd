"""Answers as ratings of units that are there whatever anyone proposed: every word, or every item."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from evaluation.agreement.arrays import Floats, Ints, distinct, joined, numbered, runs, set_names, spread, total
from evaluation.agreement.marks import Marks, Stretches, merged, pieces
from evaluation.agreement.matches import same_keys
from evaluation.agreement.panels import Panel


class Ratings(NamedTuple):
    # By item.
    units: Ints
    # By comparison: the units that both put in the same category.
    agreed: Floats
    # How many units an answer of the table put in a category. Category 0 is "nothing".
    answer: Ints
    category: Ints
    times: Floats


def whole_answers(panel: Panel, marks: Marks) -> Ratings:
    """Each item is a unit, and each set of concepts is a category."""
    starts, names = set_names(marks.answer, marks.key)
    category = np.zeros(len(panel.answers), np.int64)
    category[marks.answer[starts]] = names
    first, second = panel.comparisons
    agreed = 1.0 * (category[first] == category[second])
    return Ratings(np.ones(len(panel.items), int), agreed, panel.answers, category, np.ones(len(category)))


def words(panel: Panel, marks: Marks) -> Ratings:
    """Each word is a unit. Its category is the set of the kinds of the marks that share a character with it."""
    return _of_words(panel, _in_words(panel, marks)[1])


def words_and_beginnings(panel: Panel, marks: Marks) -> Ratings:
    """A word begins a mark, lies inside one, or lies outside them all."""
    mark, inside = _in_words(panel, marks)
    answer, kind, start, _ = (column[runs(mark)[0]] for column in inside)
    begins = (answer, kind + 1, start, start + 1)
    return _of_words(panel, Stretches(*map(np.concatenate, zip(inside, begins, strict=True))))


def _in_words(panel: Panel, marks: Marks) -> tuple[Ints, Stretches]:
    mark, stretches = pieces(panel, marks, panel.table.first_word, panel.table.after_word)
    kept = stretches.start < stretches.end
    return mark[kept], Stretches(*(column[kept] for column in stretches))


def _of_words(panel: Panel, stretches: Stretches) -> Ratings:
    stretches = merged(stretches)
    stretch, word = spread(stretches.start, stretches.end)
    answer, kind = stretches.answer[stretch], stretches.kind[stretch] + 1
    order = distinct(answer, word, kind)
    starts, category = set_names(joined(answer[order], word[order]), kind[order])
    answer, word, number = answer[order[starts]], word[order[starts]], numbered(category)
    both = same_keys(panel, answer, word)
    alike = same_keys(panel, answer, joined(word, number)) if number.any() else both
    units = panel.table.words[panel.items]
    first, second = panel.comparisons
    unmarked = units[panel.item] - both.mentions
    agreed = unmarked[first] - both.mentions[second] + both.pairs + alike.pairs
    _, example, cell = np.unique(joined(answer, number), return_index=True, return_inverse=True)
    return Ratings(
        units,
        agreed,
        np.concatenate((panel.answers[answer[example]], panel.answers)),
        np.concatenate((category[example], np.zeros(len(unmarked), np.int64))),
        np.concatenate((total(cell, np.ones(len(cell)), len(example)), unmarked)),
    )


Rate = Callable[[Panel, Marks], Ratings]
