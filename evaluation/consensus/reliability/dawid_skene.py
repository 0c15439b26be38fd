"""Dawid and Skene's model as published (1979): several categories, and no priors.

The `reliability` rule extends its yes-or-no case. This one is for ratings, and is what that rule is measured against.
"""

from collections.abc import Hashable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

# In place of a count of zero, which no later round could raise.
_TINY = 1e-10


class Estimate(NamedTuple):
    """The arrays follow the three lists, which are in order of first appearance."""

    items: list[Hashable]
    annotators: list[Hashable]
    categories: list[Hashable]
    priors: NDArray[np.float64]
    # By annotator, true category and given category.
    confusions: NDArray[np.float64]
    # By item and true category.
    probabilities: NDArray[np.float64]

    @property
    def likeliest(self) -> dict[Hashable, Hashable]:
        best = self.probabilities.argmax(axis=1)
        return {item: self.categories[category] for item, category in zip(self.items, best, strict=True)}


def dawid_skene(
    ratings: Sequence[tuple[Hashable, Hashable, Hashable]], *, rounds: int = 100, tolerance: float = 1e-6
) -> Estimate:
    """Each rating is an item, an annotator and a category. Stop once no probability moves by `tolerance`."""
    if not ratings:
        raise ValueError("There are no ratings to learn from.")
    (items, item), (annotators, annotator), (categories, given) = (
        _numbered([rating[column] for rating in ratings]) for column in range(3)
    )
    kinds = len(categories)
    counts = csr_array(
        (np.ones(len(ratings)), (item, annotator * kinds + given)), (len(items), len(annotators) * kinds)
    )

    def confusions(probabilities: NDArray[np.float64]) -> NDArray[np.float64]:
        expected = np.maximum(counts.T @ probabilities, _TINY).reshape(-1, kinds, kinds)
        return np.asarray(expected / expected.sum(axis=1, keepdims=True))

    probabilities = np.bincount(item * kinds + given, minlength=len(items) * kinds).reshape(-1, kinds).astype(float)
    probabilities /= probabilities.sum(axis=1, keepdims=True)
    for _ in range(rounds):
        priors = np.maximum(probabilities.mean(axis=0), _TINY)
        logs = np.log(priors) + counts @ np.log(confusions(probabilities)).reshape(-1, kinds)
        earlier, probabilities = probabilities, np.exp(logs - logs.max(axis=1, keepdims=True))
        probabilities /= probabilities.sum(axis=1, keepdims=True)
        if np.abs(probabilities - earlier).max() < tolerance:
            break
    by_truth = confusions(probabilities).transpose(0, 2, 1)
    return Estimate(items, annotators, categories, probabilities.mean(axis=0), by_truth, probabilities)


def _numbered(values: list[Hashable]) -> tuple[list[Hashable], NDArray[np.intp]]:
    places = {value: place for place, value in enumerate(dict.fromkeys(values))}
    return list(places), np.fromiter(map(places.__getitem__, values), np.intp, len(values))
