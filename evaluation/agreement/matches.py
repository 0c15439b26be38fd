"""Counting the mentions that match: for each two answers to an item, and among all its answers at once."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import maximum_bipartite_matching

from evaluation.agreement.arrays import Floats, Ints, joined, pairs_before, runs, total
from evaluation.agreement.marks import Marks, overlaps, pieces
from evaluation.agreement.panels import Panel


class Matches(NamedTuple):
    # By answer.
    mentions: Floats
    # By comparison.
    pairs: Floats
    # By item: the mentions that have a partner in every other answer.
    unanimous: Floats


def same_keys(panel: Panel, answer: Ints, key: Ints) -> Matches:
    """Take distinct rows in the order of their answers."""
    keys = joined(panel.item[answer], key)
    order = np.argsort(keys, kind="stable")
    givers, (starts, lengths) = answer[order], runs(keys[order])
    one, other = pairs_before(np.repeat(starts + lengths, lengths))
    item = panel.item[givers[starts]]
    return Matches(
        np.bincount(answer, minlength=len(panel.answers)).astype(float),
        panel.count_comparisons(givers[one], givers[other]),
        total(item, lengths * (lengths == panel.voters[item]), len(panel.items)),
    )


def by_overlap(panel: Panel, marks: Marks, *, all_way: bool) -> Matches:
    """Pairs are a maximum matching. A greedy one would make the count depend on the order of entry."""
    mark, stretches = pieces(panel, marks, panel.table.start, panel.table.end)
    one, other = (mark[side] for side in overlaps(panel, stretches))
    one, other = np.minimum(one, other), np.maximum(one, other)
    # A mark is a node once for each answer to its item, so that one graph holds every comparison.
    item = panel.item[marks.answer]
    voters, seat = panel.voters[item], marks.answer - panel.first_answer[item]
    first_node, mark_of = np.cumsum(voters) - voters, np.repeat(np.arange(len(item)), voters)
    nodes = first_node[one] + seat[other], first_node[other] + seat[one]
    graph = csr_array((np.ones(len(one), bool), nodes), shape=(len(mark_of), len(mark_of)))
    partner = maximum_bipartite_matching(graph, perm_type="column")
    matched = np.flatnonzero(partner >= 0)
    unanimous = np.zeros(len(item))
    if all_way and len(one):
        met = np.zeros(len(mark_of), bool)
        met[nodes[0]] = met[nodes[1]] = True
        ends = np.maximum.reduceat(stretches.end, runs(mark)[0])
        order = np.argsort(joined(item, ends, marks.place, marks.answer), kind="stable")
        hopeful = total(mark_of, met, len(item)) == voters - 1
        unanimous[_anchors(order[hopeful[order]], np.argsort(order), marks.answer, voters, one, other)] = 1
    return Matches(
        np.bincount(marks.answer, minlength=len(panel.answers)).astype(float),
        panel.count_comparisons(marks.answer[mark_of[matched]], marks.answer[mark_of[partner[matched]]]),
        total(item, unanimous * voters, len(panel.items)),
    )


def _anchors(hopeful: Ints, rank: Ints, answer: Ints, voters: Ints, one: Ints, other: Ints) -> list[int]:
    """Knowtator's all-way match: a mark takes an unused partner from every other answer, or none.

    Knowtator goes in the order of a hash set. Here the mark that ends first goes first, and is preferred as a partner.
    """
    asking, asked = np.concatenate((one, other)), np.concatenate((other, one))
    wanted = np.isin(asking, hopeful, kind="table")
    order = np.argsort(joined(asking[wanted], rank[asked[wanted]]))
    asking, asked = asking[wanted][order], asked[wanted][order]
    starts, stops = (np.searchsorted(asking, hopeful + step).tolist() for step in (0, 1))
    answer_of = answer.tolist()
    used: set[int] = set()
    anchors = []
    for mark, start, stop, needed in zip(hopeful.tolist(), starts, stops, voters[hopeful].tolist(), strict=True):
        if mark not in used:
            partners = {answer_of[m]: m for m in reversed(asked[start:stop].tolist()) if m not in used}
            if len(partners) == needed - 1:
                used.update((mark, *partners.values()))
                anchors.append(mark)
    return anchors
