"""Intervals and tests for pooled ratios. The unit is the source document, whose items are not independent.

Documents with the same counts are interchangeable. So a draw says only how many it takes of each kind, which is the
same distribution at a cost that hardly grows with the corpus, and does not depend on the order of the items.
"""

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING

from msgspec import Struct
from msgspec.structs import replace

from evaluation.intervals import NO_SPREAD, RESAMPLES, Estimate, wilson
from evaluation.scoring.ledger import FOUND, FOUND_MATCHED, GOLD, GOLD_MATCHED, WEAKLY_MATCHED, Counts

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from evaluation.scoring.ledger import Integers

    Numbers = NDArray[np.float64]

ALPHA = 0.05
_SEED = 2009
_AT_ONCE = 250
# Fewer documents than this hold even their own median between them less than nine times in ten.
_ENOUGH_FOR_PERCENTILES = 5
_FEWEST_SWAPS = 2000
# With this many for each comparison, a corrected p can still fall to 0.005.
_SWAPS_FOR_EACH_COMPARISON = 200
_FRACTIONS = {
    "precision": (FOUND_MATCHED, FOUND),
    "recall": (GOLD_MATCHED, GOLD),
    "weak_precision": (WEAKLY_MATCHED, FOUND),
}


class Difference(Struct, frozen=True):
    """The F1 of the second run less that of the first. The interval holds for all the comparisons at once."""

    first: str
    second: str
    level: str
    f1: Estimate = Estimate()
    p: float | None = None
    # By Holm's method.
    corrected_p: float | None = None

    @property
    def is_significant(self) -> bool:
        return self.corrected_p is not None and self.corrected_p <= ALPHA


def ratio_intervals(counts: Counts) -> dict[str, Estimate]:
    """Percentile intervals, widened for few documents as in Hesterberg's expanded percentile interval.

    A percentile cannot leave the range of the documents' own ratios, which a few documents understate. So each interval
    also reaches as far as it would if every concept were an independent trial.
    """
    import numpy as np
    from scipy.special import ndtr

    documents = counts.by_source()[1]
    drawn = _resampled_sums(documents) if len(documents) > 1 else documents
    intervals, total = {}, documents.sum(axis=0)
    has_answers = (counts.values[:, WEAKLY_MATCHED] >= 0).any()
    for name in ("precision", "recall", "f1", *["weak_precision"] * bool(has_answers)):
        value, n = float(_ratio(total, name)), int(np.isfinite(_ratio(documents, name)).sum())
        if n < 2:
            intervals[name] = Estimate(value if n else None, n=n)
            continue
        if value in (0, 1):
            # Every resample gives the same. This is the exact bound for n documents without one exception.
            reach = 1 - (ALPHA / 2) ** (1 / n)
            low, high = value - reach, value + reach
        else:
            tail = float(ndtr(-_standard_errors(n, ALPHA)))
            low, high = np.nanquantile(_ratio(drawn, name), [tail, 1 - tail])
        ends = [value, float(low), float(high), *_as_trials(total, name, value, n)]
        intervals[name] = Estimate(value, max(min(ends), 0.0), min(max(ends), 1.0), n)
    return intervals


def _as_trials(total: "Integers", name: str, value: float, documents: int) -> tuple[float, float]:
    """Wilson's interval for the counts. Where it must stand in for the percentiles, it takes Student's t."""
    from scipy.special import ndtri, stdtrit

    level = 1 - ALPHA / 2
    critical = float(stdtrit(documents - 1, level) if documents < _ENOUGH_FOR_PERCENTILES else ndtri(level))
    if name != "f1":
        return wilson(value, int(total[_FRACTIONS[name][1]]), critical)
    # F1 is no proportion, but it rises with one: the matches' share of all that either side has.
    share = value / (2 - value)
    low, high = wilson(share, int(total[GOLD] + total[FOUND]) / (1 + share), critical)
    return 2 * low / (1 + low), 2 * high / (1 + high)


def compare_pairs(pairs: Sequence[tuple[Difference, Counts, Counts]]) -> list[Difference]:
    """Fill in each difference, as one family of comparisons."""
    measured = [_measured(blank, _side_by_side(first, second), len(pairs)) for blank, first, second in pairs]
    corrected = iter(holm([one.p for one in measured if one.p is not None]))
    return [one if one.p is None else replace(one, corrected_p=next(corrected)) for one in measured]


def holm(ps: Sequence[float]) -> list[float]:
    corrected, highest = [0.0] * len(ps), 0.0
    for rank, place in enumerate(sorted(range(len(ps)), key=ps.__getitem__)):
        corrected[place] = highest = max(highest, min(ps[place] * (len(ps) - rank), 1.0))
    return corrected


def _side_by_side(first: Counts, second: Counts) -> "Integers":
    """For each document, four counts of the first run and then four of the second."""
    import numpy as np

    sides = first.by_source(), second.by_source()
    sources = np.union1d(sides[0][0], sides[1][0])
    table = np.zeros((len(sources), 2, WEAKLY_MATCHED), np.int64)
    for side, (own, sums) in enumerate(sides):
        table[np.searchsorted(sources, own), side] = sums[:, :WEAKLY_MATCHED]
    return table.reshape(-1, 2 * WEAKLY_MATCHED)


def _measured(blank: Difference, documents: "Integers", comparisons: int) -> Difference:
    import numpy as np

    value, n = float(_gain(documents.sum(axis=0))), len(documents)
    if math.isnan(value) or n < 2:
        return replace(blank, f1=Estimate(None if math.isnan(value) else value, n=n))
    # Bonferroni's tails are too far out for percentiles of the resamples, so only their spread is used.
    margin = float(np.nanstd(_gain(_resampled_sums(documents)))) * _standard_errors(n, ALPHA / comparisons)
    p = _swapping_p(documents, value, max(_FEWEST_SWAPS, _SWAPS_FOR_EACH_COMPARISON * comparisons))
    # Documents that all differ alike do not prove that every document does.
    low, high = (max(value - margin, -1.0), min(value + margin, 1.0)) if margin > NO_SPREAD else (None, None)
    return replace(blank, f1=Estimate(value, low, high, n), p=p)


def _swapping_p(documents: "Integers", observed: float, swaps: int) -> float:
    """Approximate randomization, two-sided: a coin decides which run is credited with each document's output."""
    import numpy as np

    changes, times = _kinds(np.roll(documents, WEAKLY_MATCHED, axis=1) - documents)
    random, total, as_large = np.random.RandomState(_SEED), documents.sum(axis=0), 0
    for done in range(0, swaps, _AT_ONCE):
        swapped = random.binomial(times, 0.5, (min(_AT_ONCE, swaps - done), len(times)))
        # Rounding must not turn a tie into a smaller difference.
        as_large += int((np.abs(_gain(total + swapped @ changes)) >= abs(observed) - 1e-12).sum())
    return (as_large + 1) / (swaps + 1)


def _resampled_sums(documents: "Integers") -> "Numbers":
    import numpy as np

    kinds, times = _kinds(documents)
    random, n = np.random.RandomState(_SEED), len(documents)
    return np.concatenate([random.multinomial(n, times / n, _AT_ONCE) @ kinds for _ in range(RESAMPLES // _AT_ONCE)])


def _kinds(rows: "Integers") -> "tuple[Numbers, Integers]":
    """The distinct rows, and how often each occurs. It is many times quicker than `unique` along an axis."""
    import numpy as np

    ordered = rows[np.lexsort(rows.T)]
    firsts = np.flatnonzero(np.r_[True, (ordered[1:] != ordered[:-1]).any(axis=1)])
    return ordered[firsts].astype(float), np.diff(firsts, append=len(rows))


def _standard_errors(n: int, alpha: float) -> float:
    """How many an interval reaches to each side. Resamples of n documents spread too little, by a known factor."""
    from scipy.special import stdtrit

    return float(stdtrit(n - 1, 1 - alpha / 2)) * math.sqrt(n / (n - 1))


def _gain(sums: "Numbers | Integers") -> "Numbers":
    return _ratio(sums[..., WEAKLY_MATCHED:], "f1") - _ratio(sums, "f1")


def _ratio(sums: "Numbers | Integers", name: str) -> "Numbers":
    """As in `Tally`, with NaN for undefined."""
    import numpy as np

    with np.errstate(invalid="ignore"):
        if name != "f1":
            matched, out_of = _FRACTIONS[name]
            return np.asarray(sums[..., matched] / sums[..., out_of], float)
        precision, recall = _ratio(sums, "precision"), _ratio(sums, "recall")
        f1 = np.nan_to_num(2 * precision * recall / (precision + recall))
        return np.where(np.isnan(precision) & np.isnan(recall), np.nan, f1)
