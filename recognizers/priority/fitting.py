"""Choosing every token's p and q, so that the names get their own classes with the greatest likelihood."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from recognizers.priority.examples import Block
from recognizers.priority.formulas import Numbers, loss_and_slopes

STEPS = 30
# The pull of each log-odds towards its start. Without it, a token that is seen once goes to 0 or 1.
_PULL = 0.1
# A token's p starts as if it had been seen this much more, at the overall rate.
_SMOOTHING = 0.5


class Fit(NamedTuple):
    p: Numbers
    q: Numbers
    # How often each token is in a name of the class, and in another.
    inside: Numbers
    outside: Numbers


def fit(blocks: list[Block], size: int, after_step: Callable[[], None]) -> Fit:
    """By L-BFGS over the log-odds of `size` tokens. The problem is not convex, so the start is fixed."""
    tokens = np.concatenate([block.tokens.ravel() for block in blocks])
    of_class = np.concatenate([np.tile(block.inside, len(block.tokens)) for block in blocks])
    inside, outside = (np.bincount(tokens[side], minlength=size).astype(float) for side in (of_class, ~of_class))
    rate = of_class.mean()
    odds = (inside + _SMOOTHING * rate) / (outside + _SMOOTHING * (1 - rate))
    start = np.stack([np.log(odds), np.zeros(size)])
    # Counts run from one to millions. Steps on this scale suit all of them, and converge far sooner.
    scale = 1 / np.sqrt(_PULL + np.stack([inside * outside / np.maximum(inside + outside, 1), (inside + outside) / 50]))
    slopes = np.empty((2, len(tokens)))

    def objective(steps: Numbers) -> tuple[float, Numbers]:
        moved = steps.reshape(2, -1) * scale
        values = expit(start + moved)
        total, end = _PULL * float((moved**2).sum()) / 2, 0
        for block in blocks:
            loss, by_p, by_q = loss_and_slopes(values[0][block.tokens], values[1][block.tokens], block.inside)
            total += loss
            slopes[:, end : end + by_p.size] = by_p.ravel(), by_q.ravel()
            end += by_p.size
        summed = np.stack([np.bincount(tokens, part, size) for part in slopes])
        return total, ((summed * values * (1 - values) + _PULL * moved) * scale).ravel()

    options = {"maxiter": STEPS, "maxcor": 6}
    best = minimize(
        objective, np.zeros(2 * size), jac=True, method="L-BFGS-B", callback=lambda _: after_step(), options=options
    )
    p, q = expit(start + best.x.reshape(2, -1) * scale)
    return Fit(p, q, inside, outside)
