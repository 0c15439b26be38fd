"""Equations 2 and 3 of Névéol et al. (2009). Each token has p, how like the class it is, and q, how far to trust that.

The first axis runs over a phrase's tokens. A second one, over phrases of one length, does many at once.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Numbers = NDArray[np.floating[Any]]


def weights(q: Numbers) -> Numbers:
    """Each token's share in the phrase. It takes q of what the later tokens leave, and the first takes the rest."""
    left = np.ones_like(q)
    left[:-1] = np.cumprod(1 - q[:0:-1], axis=0)[::-1]
    left[1:] *= q[1:]
    return left


def prob_and_qual(p: Numbers, q: Numbers) -> tuple[Numbers, Numbers]:
    """`qual` is a mean of the q, weighted by what each token gives to the likelier side."""
    shares = weights(q)
    prob = (shares * p).sum(axis=0)
    given = shares * np.where(prob < 0.5, 1 - p, p)
    return prob, (given * q).sum(axis=0) / given.sum(axis=0)


def log_loss(prob: Numbers, inside: NDArray[np.bool_]) -> tuple[float, Numbers]:
    """Minus the log-likelihood of the names' classes, and its slope in each `prob`."""
    right = np.maximum(np.where(inside, prob, 1 - prob), 1e-9)
    return float(-np.log(right).sum()), np.where(inside, -1, 1) / right


def loss_and_slopes(p: Numbers, q: Numbers, inside: NDArray[np.bool_]) -> tuple[float, Numbers, Numbers]:
    """`log_loss` of these phrases, and its slope in every p and every q."""
    by_p, by_q = np.empty_like(p), np.zeros_like(q)
    prob = p[0].copy()
    for place in range(1, len(p)):
        by_q[place] = p[place] - prob
        prob += q[place] * by_q[place]
    loss, slope = log_loss(prob, inside)
    for place in range(len(p) - 1, 0, -1):
        by_q[place] *= slope
        by_p[place] = slope * q[place]
        slope -= by_p[place]
    by_p[0] = slope
    return loss, by_p, by_q
