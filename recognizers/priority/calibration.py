"""From a phrase's (prob, qual) to its Mahalanobis score, and from that to the probability that the paper calls PMA."""

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from recognizers.priority.formulas import Numbers

Pair = tuple[float, float]


class Gaussian(Struct, frozen=True):
    mean: Pair
    inverse_covariance: tuple[Pair, Pair]

    @classmethod
    def of(cls, vectors: Numbers) -> "Gaussian":
        first, second = np.linalg.inv(np.cov(vectors.T, bias=True) + 1e-6 * np.eye(2)).tolist()
        return cls(tuple(vectors.mean(axis=0).tolist()), (tuple(first), tuple(second)))

    def distance(self, vectors: Numbers) -> Numbers:
        """The square of Mahalanobis's."""
        away = vectors - np.array(self.mean)
        return np.asarray((away @ np.array(self.inverse_covariance) * away).sum(axis=-1))


class Classifier(Struct, frozen=True):
    inside: Gaussian
    outside: Gaussian

    @classmethod
    def of(cls, vectors: Numbers, inside: NDArray[np.bool_]) -> "Classifier":
        return cls(Gaussian.of(vectors[inside]), Gaussian.of(vectors[~inside]))

    def score(self, vectors: Numbers) -> Numbers:
        """Above 0 where the class is the nearer."""
        return self.outside.distance(vectors) - self.inside.distance(vectors)


class Calibration(Struct, frozen=True):
    """A rising line through these points."""

    scores: list[float]
    probabilities: list[float]

    @classmethod
    def of(cls, scores: Numbers, inside: NDArray[np.bool_]) -> "Calibration":
        """By isotonic regression. Each step becomes one point at its mean score, so that a sweep meets no plateaus."""
        from scipy.optimize import isotonic_regression

        distinct, which, times = np.unique(scores, return_inverse=True, return_counts=True)
        steps = isotonic_regression(np.bincount(which, inside) / times, weights=times)
        starts = steps.blocks[:-1]
        return cls((np.add.reduceat(distinct * times, starts) / steps.weights).tolist(), steps.x[starts].tolist())

    def probability(self, scores: Numbers) -> Numbers:
        return np.interp(scores, self.scores, self.probabilities)
