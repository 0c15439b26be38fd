"""The paper's sets R and P2, from MEDLINE records or any other texts."""

from array import array
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import count

import numpy as np

from recognizers.mapper.phrases import LONGEST_PHRASE
from recognizers.priority.segments import key_of

_FEWEST_RECORDS = 3
_LEAST_CHI_SQUARE = 10_000
# Two words that are seen once, side by side, have a chi-square as large as the corpus.
_FEWEST_PAIRS = 3


class Miner:
    def __init__(self) -> None:
        self._repeating: Counter[str] = Counter()
        self._numbers: defaultdict[str, int] = defaultdict(count().__next__)
        self._lefts, self._rights = array("I"), array("I")

    def add(self, forms: list[str], segments: list[range]) -> None:
        """One record."""
        self._repeating.update(_repeated(forms, segments))
        for segment in segments:
            if len(segment) > 1:
                numbers = [self._numbers[form] for form in forms[segment.start : segment.stop]]
                self._lefts.extend(numbers[:-1])
                self._rights.extend(numbers[1:])

    def repeated_phrases(self) -> list[str]:
        """R: the phrases of two words or more that at least three records each have twice."""
        return [key for key, records in self._repeating.items() if records >= _FEWEST_RECORDS]

    def pairs(self) -> list[str]:
        """P2: the neighbours that are together far more often than chance would have them."""
        lefts, rights, words = np.asarray(self._lefts), np.asarray(self._rights), list(self._numbers)
        pairs, times = np.unique(lefts.astype(np.int64) * len(words) + rights, return_counts=True)
        left, right = np.divmod(pairs[times >= _FEWEST_PAIRS], len(words))
        together, total = times[times >= _FEWEST_PAIRS].astype(float), len(lefts)
        as_left, as_right = np.bincount(lefts)[left].astype(float), np.bincount(rights)[right].astype(float)
        excess = together * total - as_left * as_right
        margins = as_left * as_right * (total - as_left) * (total - as_right)
        bound = (excess > 0) & (total * excess**2 >= _LEAST_CHI_SQUARE * margins)
        return [f"{words[first]} {words[second]} " for first, second in zip(left[bound], right[bound], strict=True)]


def _repeated(forms: list[str], segments: list[range]) -> Iterator[str]:
    """Only a phrase that is repeated can grow into a longer one that is."""
    places = [(first, segment.stop) for segment in segments for first in segment]
    for length in range(2, LONGEST_PHRASE + 1):
        places = [(first, stop) for first, stop in places if first + length <= stop]
        keys = [key_of(forms, range(first, first + length)) for first, _ in places]
        repeated = {key for key, times in Counter(keys).items() if times > 1}
        if not repeated:
            return
        yield from repeated
        places = [place for place, key in zip(places, keys, strict=True) if key in repeated]
