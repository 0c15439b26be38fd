"""Where a mention stands in its text, even if it was only listed."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import accumulate, islice
from typing import Generic, TypeVar

from corpus.documents import Mention, Span
from corpus.words import WORD, name_form

# "Breast cancer" stands in "breast and ovarian cancer".
_MOST_WORDS_PASSED_OVER = 4
_MOST_TRIES = 200
MOST_OVERLAPPING = 50

T = TypeVar("T")


class Places:
    def __init__(self, text: str) -> None:
        self.text = text

    @cached_property
    def words(self) -> list[Span]:
        return [word.span() for word in WORD.finditer(self.text)]

    @cached_property
    def forms(self) -> list[str]:
        return [name_form(self.text[start:end]) for start, end in self.words]

    @cached_property
    def _numbers(self) -> dict[str, list[int]]:
        numbers = defaultdict(list)
        for number, form in enumerate(self.forms):
            numbers[form].append(number)
        return numbers

    def extent(self, mention: Mention) -> Span | None:
        """From its first character to its last. None for a listed concept in other words than the text's."""
        if mention.spans:
            return mention.spans[0][0], mention.spans[-1][1]
        wanted = forms_of(mention.text)
        firsts = self._numbers.get(wanted[0], [])[:_MOST_TRIES] if wanted else []
        runs = [(last - first, first) for first in firsts if (last := self._last_of(wanted, first)) is not None]
        if not runs:
            return None
        length, first = min(runs)
        return self.words[first][0], self.words[first + length][1]

    def _last_of(self, wanted: Sequence[str], first: int) -> int | None:
        last, end = first, first + len(wanted) + _MOST_WORDS_PASSED_OVER
        try:
            for form in wanted[1:]:
                last = self.forms.index(form, last + 1, end)
        except ValueError:
            return None
        return last


def forms_of(words: str) -> list[str]:
    return list(map(name_form, WORD.findall(words)))


class ByPlace(Generic[T]):
    """Finds the things that overlap a span."""

    def __init__(self, placed: Iterable[tuple[Span | None, T]]) -> None:
        self._placed = sorted(((span, thing) for span, thing in placed if span), key=lambda pair: pair[0])
        self._starts = [start for (start, _), _ in self._placed]
        self._reach = list(accumulate((end for (_, end), _ in self._placed), max))

    def at(self, span: Span | None) -> list[T]:
        if span is None:
            return []
        near = range(bisect_right(self._reach, span[0]), bisect_left(self._starts, span[1]))
        found = (self._placed[n][1] for n in near if self._placed[n][0][1] > span[0])
        return list(islice(found, MOST_OVERLAPPING))
