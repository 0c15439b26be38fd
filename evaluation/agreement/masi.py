"""Krippendorff's alpha over sets. As in NLTK, MASI is Jaccard's index times 1, 2/3, 1/3 or 0. Empty sets are equal."""

import numpy as np
from scipy.sparse import csr_array

from evaluation.agreement.arrays import Floats, Ints, numbered, runs, total
from evaluation.agreement.matches import Matches
from evaluation.agreement.nominal import Nominal
from evaluation.agreement.results import Measured

# Chance compares every two sets. Past this many meetings of a member with itself, it takes an even sample of partners.
MOST_MEETINGS = 20_000_000
_MEETINGS_FOR_EACH_SET = 30
_MEETINGS_AT_ONCE = 100_000


def _similarity(common: Floats, one: Floats, other: Floats) -> Floats:
    either = one + other - common
    return np.where(either == common, 1, common / np.maximum(either, 1) * (1 + (common == np.minimum(one, other))) / 3)


def alpha_masi(nominal: Nominal, found: Matches, answer: Ints, member: Ints) -> Measured:
    """`nominal` rates whole answers. The last two give the members of each of the table's answers."""
    panel = nominal.panel
    first, second = panel.comparisons
    agreed = panel.by_item(_similarity(found.pairs, found.mentions[first], found.mentions[second]))
    _, example, kind, counts = np.unique(nominal.counts.indices, True, True, True)
    member = numbered(member)
    shape = (len(panel.answers), int(member.max(initial=0)) + 1)
    sets = csr_array((np.ones(len(member)), (np.searchsorted(panel.answers, answer), member)), shape=shape)[example]
    to_all = (counts + _to_other_sets(sets, counts))[kind]
    # Leaving a block out takes each of its pairs away twice. Those within an item are given back.
    to_the_rest = panel.left_out(2 * total(panel.item, to_all, len(agreed)) - 2 * agreed - panel.voters)
    return nominal.alpha_with(agreed, to_the_rest - to_the_rest[-1] + to_all.sum())


def _to_other_sets(sets: csr_array, counts: Ints) -> Floats:
    """For each distinct set, its summed similarity to the answers that are not equal to it."""
    sizes, spread = sets.sum(axis=1), sets.sum(axis=0)
    meetings = sets @ spread
    allowed = max(MOST_MEETINGS, _MEETINGS_FOR_EACH_SET * len(counts))
    step = 1 if meetings.sum() <= allowed else int(np.ceil(meetings @ counts / allowed))
    weights = step * np.diff((np.cumsum(counts) + step // 2) // step, prepend=0)
    partners, holders = np.flatnonzero(weights), sets.T.tocsr()
    similar = np.zeros(len(counts))
    starts, _ = runs(np.cumsum(meetings[partners]).astype(int) // max(_MEETINGS_AT_ONCE, len(counts)))
    for some in np.split(partners, starts[1:]):
        common = (sets[some] @ holders).tocoo()
        partner = some[common.row]
        values = _similarity(common.data, sizes[partner], sizes[common.col]) * (partner != common.col)
        similar += total(common.col, values * weights[partner], len(counts))
    return similar
