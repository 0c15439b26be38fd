"""Three-fold cross-validation, which gives the paper's two figures and the held-out names that calibration needs."""

from collections.abc import Callable
from itertools import compress
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from recognizers.priority.calibration import Classifier
from recognizers.priority.examples import Examples, fill_vectors
from recognizers.priority.fitting import Fit, fit
from recognizers.priority.formulas import Numbers, log_loss, prob_and_qual
from recognizers.priority.reports import Figures
from recognizers.priority.spelling import Spelling, learn_spelling

FOLDS = 3
_SEED = 2009
_UNKNOWN_QS = np.linspace(0.05, 0.95, 10)


class HeldOut(NamedTuple):
    # Each name's (prob, qual), by the model that did not see it.
    vectors: Numbers
    unknown_q: float
    figures: Figures


def cross_validate(examples: Examples, groups: NDArray[np.intp], after_step: Callable[[], None]) -> HeldOut:
    """The names of one group share a fold."""
    folds, inside = _folds(groups, examples.inside), examples.inside
    models = []
    losses = np.zeros((FOLDS, len(_UNKNOWN_QS)))
    for fold in range(FOLDS):
        fitted = fit(list(examples.blocks(folds != fold)), len(examples.words), after_step)
        unknown = fitted.inside + fitted.outside == 0
        fitted.p[unknown] = spelling_of(examples, fitted).p(list(compress(examples.words, unknown)))
        models.append((fitted.p, fitted.q, unknown))
        for _, tokens, of_class in examples.blocks(folds == fold):
            touched = unknown[tokens].any(axis=0)
            tokens, of_class = tokens[:, touched], of_class[touched]
            for place, tried in enumerate(_UNKNOWN_QS):
                prob, _ = prob_and_qual(fitted.p[tokens], np.where(unknown[tokens], tried, fitted.q[tokens]))
                losses[fold, place] += log_loss(prob, of_class)[0]

    # Whatever is fitted on held-out names is fitted on the other two folds.
    vectors, scores = np.empty((len(folds), 2)), np.empty(len(folds))
    for fold, (p, q, unknown) in enumerate(models):
        q[unknown] = _UNKNOWN_QS[np.delete(losses, fold, axis=0).sum(axis=0).argmin()]
        fill_vectors(vectors, examples.blocks(folds == fold), p, q)
    for fold in range(FOLDS):
        others = folds != fold
        scores[~others] = Classifier.of(vectors[others], inside[others]).score(vectors[~others])
    return HeldOut(vectors, float(_UNKNOWN_QS[losses.sum(axis=0).argmin()]), ranking_figures(scores, inside))


def spelling_of(examples: Examples, fitted: Fit) -> Spelling:
    return learn_spelling(*(list(compress(examples.words, seen > 0)) for seen in (fitted.inside, fitted.outside)))


def _folds(groups: NDArray[np.intp], inside: NDArray[np.bool_]) -> NDArray[np.intp]:
    """Each class's groups are dealt out at random."""
    random, folds = np.random.default_rng(_SEED), np.empty(len(groups), np.intp)
    for side in (inside, ~inside):
        distinct, which = np.unique(groups[side], return_inverse=True)
        folds[side] = random.permutation(len(distinct))[which] % FOLDS
    return folds


def ranking_figures(scores: Numbers, inside: NDArray[np.bool_]) -> Figures:
    """Names with equal scores enter the ranking together, so their order cannot matter."""
    _, which, times = np.unique(-scores, return_inverse=True, return_counts=True)
    hits = np.bincount(which, inside)
    found, taken, wanted = hits.cumsum(), times.cumsum(), int(inside.sum())
    # Precision equals recall when as many names are taken as the class has.
    break_even = np.interp(wanted, np.append(0, taken), np.append(0, found)) / wanted
    return Figures(float((hits * found / taken).sum() / wanted), float(break_even))
