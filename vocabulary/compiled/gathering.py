import numpy as np
from numpy.typing import NDArray

from vocabulary.compiled.file import Table


def gather(table: Table, slots: NDArray[np.uint32]) -> tuple[NDArray[np.uint32], NDArray[np.int64]]:
    """The values of many slots end to end, and where each slot's begin."""
    bounds = np.asarray(table.starts)
    starts = bounds[slots].astype(np.int64)
    counts = bounds[slots + 1] - starts
    offsets = np.cumsum(counts) - counts
    return np.asarray(table.values)[np.repeat(starts - offsets, counts) + np.arange(counts.sum())], offsets
