"""Measuring marks in words, so that a stray space or full stop changes nothing."""

import re
from bisect import bisect_left, bisect_right
from functools import cached_property

from corpus.documents import Mention, Span

Spans = tuple[Span, ...]

# Chinese and Japanese put no space between words, so each of their characters counts as one.
_UNSPACED = "\u3040-\u30ff\u3400-\u9fff"
_WORD = re.compile(rf"[{_UNSPACED}]|(?:[^\W_{_UNSPACED}]++[\u0300-\u036f]*+)++")


class Words:
    """The words of one text, which is not read until they are needed."""

    def __init__(self, text: str) -> None:
        self.text = text
        self._touched: dict[Spans, Spans] = {}

    @cached_property
    def _edges(self) -> tuple[list[int], list[int]]:
        found = [word.span() for word in _WORD.finditer(self.text)]
        return [start for start, _ in found], [end for _, end in found]

    @cached_property
    def forms(self) -> list[str]:
        """In lower case, and with all numbers alike."""
        return ["0" if word.isdigit() else word.lower() for word in _WORD.findall(self.text)]

    def __len__(self) -> int:
        return len(self._edges[0])

    def touched(self, spans: Spans) -> Spans:
        """The half-open ranges of word numbers that the spans reach into, with neighbours joined."""
        if (ranges := self._touched.get(spans)) is None:
            ranges = self._touched[spans] = self._ranges(spans)
        return ranges

    def _ranges(self, spans: Spans) -> Spans:
        starts, ends = self._edges
        ranges: list[Span] = []
        for start, end in sorted(spans):
            first, after = bisect_right(ends, start), bisect_left(starts, end)
            if first < after and ranges and first <= ranges[-1][1]:
                ranges[-1] = (ranges[-1][0], max(after, ranges[-1][1]))
            elif first < after:
                ranges.append((first, after))
        return tuple(ranges)

    def characters(self, ranges: Spans) -> Spans:
        starts, ends = self._edges
        return tuple((starts[first], ends[after - 1]) for first, after in ranges)

    def untidiness(self, spans: Spans) -> int:
        """By how many characters a mark overshoots or cuts into its first and last words."""
        whole = self.characters(self.touched(spans)) or spans
        return abs(whole[0][0] - spans[0][0]) + abs(whole[-1][1] - spans[-1][1])


def visible_spans(mention: Mention) -> Spans:
    """Without white space at the ends, which nobody can see or choose between."""
    text = mention.text
    if len(mention.spans) != 1 or text.strip() in (text, ""):
        return mention.spans
    [(start, end)] = mention.spans
    return ((start + len(text) - len(text.lstrip()), end - len(text) + len(text.rstrip())),)


def length(ranges: Spans) -> int:
    return sum([end - start for start, end in ranges])


def shared(first: Spans, second: Spans) -> int:
    """How much two ordered sets of ranges have in common."""
    total = one = other = 0
    while one < len(first) and other < len(second):
        (start, end), (begin, stop) = first[one], second[other]
        total += max(0, min(end, stop) - max(start, begin))
        one, other = (one + 1, other) if end < stop else (one, other + 1)
    return total


def likeness(first: Spans, second: Spans) -> float:
    """Jaccard's index: what both have, over what either has."""
    both = shared(first, second)
    return both and both / (length(first) + length(second) - both)
