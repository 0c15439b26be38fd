from itertools import accumulate

from corpus.documents import Span
from corpus.words import WORD, name_form


class Words:
    """A text's words, numbered from 0. A run of them goes from `first` up to `after`."""

    def __init__(self, text: str) -> None:
        self.text = text
        pieces = WORD.split(text)
        self.written = pieces[1::2]
        # Gap n lies before word n, and there is one more after the last word.
        self.gaps = pieces[::2]
        self.forms = list(map(name_form, self.written))
        edges = list(accumulate(map(len, pieces)))
        self.starts, self.ends = edges[:-1:2], edges[1::2]

    def quote(self, first: int, after: int) -> str:
        return self.text[self.starts[first] : self.ends[after - 1]]

    def span(self, first: int, after: int) -> Span:
        start, end = self.starts[first], self.ends[after - 1]
        # A name may end in a bracket, which is not part of its last word.
        unclosed = self.gaps[after][:1] == ")" and self.text.count("(", start, end) > self.text.count(")", start, end)
        return start, end + unclosed

    def is_joined(self, place: int) -> bool:
        """Whether there is a word here, with only spacing or a hyphen between it and a word before."""
        return 0 < place < len(self.forms) and self.gaps[place].strip() in _HYPHENS and self.gaps[place].count("\n") < 2


_HYPHENS = frozenset({"", "-", "‐", "‑", "–"})
