"""95% intervals."""

import math
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from msgspec import Struct

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

RESAMPLES = 1000
_SEED = 2003


class Estimate(Struct, frozen=True):
    """A figure from `n` units. It has no value without one, and no interval without two."""

    value: float | None = None
    low: float | None = None
    high: float | None = None
    n: int = 0


def mean_ratio(ratios: Sequence[float]) -> Estimate:
    """The mean with Student's t interval, cut off at 0 and 1."""
    n = len(ratios)
    if n < 2:
        return Estimate(ratios[0] if ratios else None, n=n)
    from scipy.special import stdtrit

    mean = math.fsum(ratios) / n
    variance = math.fsum((ratio - mean) ** 2 for ratio in ratios) / (n - 1)
    margin = float(stdtrit(n - 1, 0.975)) * math.sqrt(variance / n)
    return Estimate(mean, max(mean - margin, 0.0), min(mean + margin, 1.0), n)


def bootstrap(statistic: Callable[["NDArray[np.float64]"], float | None], n: int) -> Estimate:
    """A percentile interval for a ratio, less its bias. `statistic` is told how often each of `n` units was drawn."""
    import numpy as np

    value = statistic(np.ones(n))
    if value is None or n < 2:
        return Estimate(value, n=n)
    # Unlike `default_rng`, this generator is promised to give the same numbers in every NumPy.
    random = np.random.RandomState(_SEED)
    draws = (np.bincount(random.randint(n, size=n), minlength=n).astype(float) for _ in range(RESAMPLES))
    values = [drawn for drawn in map(statistic, draws) if drawn is not None]
    # In a sparse design each draw loses some pairs of annotators, which shifts all the draws one way.
    low, high = np.clip(np.percentile(values, [2.5, 97.5]) - (np.mean(values) - value), 0, 1)
    return Estimate(value, float(low), float(high), n)
