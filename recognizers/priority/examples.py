"""The training names as numbers, in flat arrays: millions of them would not be quick as Python objects."""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import count
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from recognizers.priority.formulas import Numbers, prob_and_qual

# Earlier tokens of a longer name have next to no weight.
_MOST_TOKENS = 32
# A block of this many stays in the processor's cache.
_TOKENS_IN_A_BLOCK = 1 << 15


class Block(NamedTuple):
    """Names of one length."""

    rows: NDArray[np.intp]
    # A column for each name.
    tokens: NDArray[np.intp]
    inside: NDArray[np.bool_]


class Examples:
    """The names of the class and then the others, each as its key and the number of its concept."""

    def __init__(self, inside: dict[str, int], outside: dict[str, int]) -> None:
        numbers: defaultdict[str, int] = defaultdict(count().__next__)
        tokens, lengths = array("I"), array("I")
        for key in (*inside, *outside):
            words = key.split()[-_MOST_TOKENS:]
            tokens.extend(map(numbers.__getitem__, words))
            lengths.append(len(words))
        self.words = list(numbers)
        self.inside = np.arange(len(lengths)) < len(inside)
        self.concepts = np.array([*inside.values(), *outside.values()])
        self._tokens, self._lengths = np.asarray(tokens), np.asarray(lengths, np.intp)
        self._starts = self._lengths.cumsum() - self._lengths

    def blocks(self, chosen: NDArray[np.bool_]) -> Iterator[Block]:
        for length in np.flatnonzero(np.bincount(self._lengths[chosen])):
            alike = np.flatnonzero(chosen & (self._lengths == length))
            for rows in np.array_split(alike, 1 + len(alike) * length // _TOKENS_IN_A_BLOCK):
                tokens = self._tokens[self._starts[rows] + np.arange(length)[:, None]]
                yield Block(rows, tokens.astype(np.intp), self.inside[rows])


def fill_vectors(vectors: Numbers, blocks: Iterable[Block], p: Numbers, q: Numbers) -> None:
    """Put each name's (prob, qual) in its row."""
    for block in blocks:
        vectors[block.rows] = np.column_stack(prob_and_qual(p[block.tokens], q[block.tokens]))
