"""95% intervals."""

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from msgspec import Struct

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

RESAMPLES = 1000
MOST_BLOCKS = 1000
# Values that are closer than this differ only by rounding.
NO_SPREAD = 1e-12
_SEED = 2003


class Estimate(Struct, frozen=True):
    """A figure from `n` units. It has no value without one, and no interval without two."""

    value: float | None = None
    low: float | None = None
    high: float | None = None
    n: int = 0


def mean_ratio(ratios: Sequence[float]) -> Estimate:
    """The mean with Student's t interval, cut off at 0 and 1. Ratios that are all alike give no interval."""
    n = len(ratios)
    if n < 2 or min(ratios) == max(ratios):
        return Estimate(ratios[0] if ratios else None, n=n)
    from scipy.special import stdtrit

    mean = math.fsum(ratios) / n
    variance = math.fsum((ratio - mean) ** 2 for ratio in ratios) / (n - 1)
    margin = float(stdtrit(n - 1, 0.975)) * math.sqrt(variance / n)
    return Estimate(mean, max(mean - margin, 0.0), min(mean + margin, 1.0), n)


def wilson(share: float, trials: float, critical: float) -> tuple[float, float]:
    """Wilson's score interval for a proportion, at so many standard errors."""
    pull = critical**2 / trials
    middle, margin = share + pull / 2, math.sqrt(pull * share * (1 - share) + pull**2 / 4)
    return (middle - margin) / (1 + pull), (middle + margin) / (1 + pull)


def rounded(value: float) -> float | None:
    """Without the last digits, which depend on the order of a sum. NaN stands for undefined."""
    return round(float(value), 12) + 0.0 if math.isfinite(value) else None


def blocks_of(documents: int) -> "NDArray[np.int64]":
    """What is resampled: each document by itself or, if they are many, blocks into which they are dealt at random."""
    import numpy as np

    if documents <= MOST_BLOCKS:
        return np.arange(documents)
    # Unlike `default_rng`, this generator is promised to give the same numbers in every NumPy.
    return np.random.RandomState(_SEED).permutation(documents) % MOST_BLOCKS


@lru_cache(maxsize=4)
def _draws(n: int) -> "NDArray[np.float64]":
    """How often each resample draws each of `n` blocks."""
    import numpy as np

    drawn = np.random.RandomState(_SEED).randint(n, size=(RESAMPLES, n)) + n * np.arange(RESAMPLES)[:, None]
    return np.bincount(drawn.ravel(), minlength=RESAMPLES * n).reshape(RESAMPLES, n).astype(float)


def from_left_out(
    value: float, left_out: "NDArray[np.floating[Any]]", lowest: float = 0, most_trials: float = math.inf
) -> Estimate:
    """A studentized bootstrap interval for a figure from `lowest` to 1, given the figure without each block in turn.

    The blocks' jackknife values are resampled. Working each resample out afresh would be slower, and too narrow where
    a block holds all that some pair of annotators shares. The interval takes Wilson's shape, to keep within the range,
    and is never narrower than that of a proportion of `most_trials`.
    """
    import numpy as np
    from scipy.special import stdtrit

    n, known = len(left_out), left_out[np.isfinite(left_out)]
    if (point := rounded(value)) is None or n < 2:
        return Estimate(point, n=n)
    width, critical = 1 - lowest, float(stdtrit(n - 1, 0.975))
    share = min(max((point - lowest) / width, 0), 1)
    # Blocks that are all alike do not prove that every block is. They count as that many trials.
    trials = float(n)
    if len(known) > 1 and np.ptp(known) > NO_SPREAD and 1e-9 < share < 1 - 1e-9:
        m = len(known)
        influence = (m - 1) * (known.mean() - known)
        variance = influence.var(ddof=1) / m
        means = _draws(m) @ influence / m
        # A resample of blocks that happen to be alike would otherwise divide by nothing.
        errors = np.sqrt(np.maximum((_draws(m) @ influence**2 / m - means**2) / (m - 1), variance / 4))
        critical = max(critical, float(np.percentile(np.abs(means) / errors, 95)))
        trials = share * (1 - share) * width**2 / variance
    ends = wilson(share, min(trials, most_trials), critical)
    low, high = (round(float(lowest + width * end), 9) + 0.0 for end in ends)
    return Estimate(point, min(low, point), max(high, point), n)
