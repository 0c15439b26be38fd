"""The p of a token that no training name has, from how the tokens of each class are spelt.

Each class has a Markov model of bytes, in which every order is smoothed towards the one below.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from recognizers.priority.formulas import Numbers

_ORDER = 4
# A context must be seen about this often before it counts for as much as the shorter one.
_CAUTION = 200
_MOST_TOKENS = 200_000
# UTF-8 never has this byte, so a context that ends in it stands for the context's own count.
_ANY = np.uint64(0xFF)
_BYTE = np.uint64(8)


class Spelling(NamedTuple):
    # Sorted. Each packs a context and the byte after it.
    runs: NDArray[np.uint64]
    # For each run, its count in the class and outside it.
    counts: NDArray[np.uint32]
    # The log-odds of the class, before any byte is seen.
    prior: float

    def p(self, tokens: Sequence[str]) -> Numbers:
        """The posterior of the class."""
        if not tokens:
            return np.empty(0)
        chances: Numbers = np.full((1, 2), 1 / 256)
        for runs in _runs(tokens):
            chances = (self._counts_of(runs) + _CAUTION * chances) / (self._counts_of(runs | _ANY) + _CAUTION)
        ends = np.cumsum([len(token.encode()) + 1 for token in tokens])
        evidence = np.add.reduceat(np.log(chances[:, 0] / chances[:, 1]), np.append(0, ends[:-1]))
        return np.asarray(1 / (1 + np.exp(-np.clip(evidence + self.prior, -20, 20))))

    def _counts_of(self, runs: NDArray[np.uint64]) -> NDArray[np.uint32]:
        places = np.minimum(self.runs.searchsorted(runs), len(self.runs) - 1)
        return np.asarray(self.counts[places] * (self.runs[places] == runs)[:, None])


def learn_spelling(inside: Sequence[str], outside: Sequence[str]) -> Spelling:
    """From the distinct tokens of each class."""
    tallies = []
    for tokens in (inside, outside):
        sample = tokens[:: 1 + len(tokens) // _MOST_TOKENS]
        found = np.concatenate([either for runs in _runs(sample) for either in (runs, runs | _ANY)])
        tallies.append(np.unique(found, return_counts=True))
    runs = np.union1d(tallies[0][0], tallies[1][0])
    counts = np.zeros((len(runs), 2), np.uint32)
    for side, (found, times) in enumerate(tallies):
        counts[runs.searchsorted(found), side] = times
    return Spelling(runs, counts, float(np.log(len(inside) / len(outside))))


def _runs(tokens: Sequence[str]) -> Iterator[NDArray[np.uint64]]:
    """For each order from 0, every byte of the tokens with that many before it. A line break ends each token."""
    padded = np.frombuffer("".join([f"{' ' * _ORDER}{token}\n" for token in tokens]).encode(), np.uint8)
    places = np.flatnonzero(padded != ord(" "))
    runs = np.zeros(len(places), np.uint64)
    for order in range(_ORDER + 1):
        runs = runs | padded[places - order].astype(np.uint64) << _BYTE * np.uint64(order)
        yield runs
