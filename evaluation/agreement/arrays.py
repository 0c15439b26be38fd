"""The few array operations that counting is made of."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.integer[Any]]
Floats = NDArray[np.floating[Any]]
Mask = NDArray[np.bool_]


def spread(starts: Ints, stops: Ints) -> tuple[Ints, Ints]:
    """Every number of each range, and before them the range that each came from."""
    lengths = stops - starts
    owners = np.repeat(np.arange(len(starts)), lengths)
    return owners, np.arange(len(owners)) + (stops - np.cumsum(lengths))[owners]


def joined(first: Ints, *others: Ints) -> Ints:
    """One number for each row of columns that are never negative. It sorts as the rows do."""
    key: Ints = first.astype(np.int64)
    for column in others:
        width = int(column.max(initial=0)) + 1
        if (int(key.max(initial=0)) + 1) * width >> 63:
            key = numbered(key)
        key = key * width + column
    return key


def numbered(keys: Ints) -> Ints:
    """The rank of each among the distinct keys."""
    return np.unique(keys, return_inverse=True)[1]


def distinct(*columns: Ints) -> Ints:
    """The place of one row of each kind, in sorted order."""
    return np.unique(joined(*columns), return_index=True)[1]


def runs(keys: Ints) -> tuple[Ints, Ints]:
    """Where each run of equal keys starts, and its length."""
    starts = np.flatnonzero(np.append(True, keys[1:] != keys[:-1])[: len(keys)])
    return starts, np.diff(starts, append=len(keys))


def grouped(keys: Ints) -> list[Ints]:
    """For each distinct key in order, its places in order."""
    order = np.argsort(keys, kind="stable")
    return np.split(order, runs(keys[order])[0][1:])


def pairs_before(stops: Ints) -> tuple[Ints, Ints]:
    """Each place with every later place short of its stop."""
    return spread(np.arange(1, len(stops) + 1), stops)


def total(owners: Ints, values: Ints | Floats | Mask, count: int) -> Floats:
    return np.bincount(owners, values, count).astype(float)


def share(part: Ints | Floats, whole: Ints | Floats) -> Floats:
    """NaN where there is no whole. Rounding may leave a trace of one that was taken away."""
    return np.divide(part, whole, out=np.full(np.shape(part), np.nan), where=np.abs(whole) > 1e-11)


def set_names(owners: Ints, members: Ints) -> tuple[Ints, Ints]:
    """For sorted owners with distinct members: where each owner starts, and a hash of its set that is never 0."""
    # SplitMix64's finalizer, summed so that the order of the members does not matter.
    mixed = (members.astype(np.uint64) + np.uint64(1)) * np.uint64(0x9E3779B97F4A7C15)
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB), (31, 1)):
        mixed = (mixed ^ (mixed >> np.uint64(shift))) * np.uint64(factor)
    starts, _ = runs(owners)
    return starts, np.add.reduceat(mixed, starts).view(np.int64) | 1
