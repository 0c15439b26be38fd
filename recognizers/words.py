import re
from functools import cached_property
from itertools import accumulate

from corpus.documents import Span
from corpus.words import WORD, name_form
from recognizers.english import CLOSED_CLASS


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
        """Whether there is a word here, with only spacing, a hyphen or a formula's mark between it and one before."""
        if not 0 < place < len(self.forms):
            return False
        gap = self.gaps[place]
        return gap.count("\n") < 2 if gap.strip() in _HYPHENS else self.is_in_a_formula(place)

    def is_in_a_formula(self, place: int) -> bool:
        """Whether the gap before this word lies inside a chemical's name."""
        is_tight = place > 0 and self.gaps[place][-1:] != " "
        return is_tight and _IN_A_FORMULA.match(self.text, self.ends[place - 1]) is not None

    def goes_on(self, place: int) -> bool:
        """Whether the phrase before this place has a further word here."""
        return self.is_joined(place) and self.forms[place] not in CLOSED_CLASS

    @cached_property
    def has_capitals(self) -> bool:
        """Besides its first letter."""
        return not self.text[1:].islower()


_HYPHENS = frozenset({"", "-", "‐", "‑", "–"})
# The marks of "2,4-dinitrophenol", "N,N-dimethyl", "2',3'-dideoxy" and "benzo(a)pyrene".
_IN_A_FORMULA = re.compile(
    r"""(?: (?<=\d) | (?<=\b[^\W\d]) ) (?: ['′’]*, (?= \d | [^\W\d]\b ) | ['′’]+- (?=\w) )
    | [(\[] (?= \w{1,2} [)\]] [a-z] ) | (?: (?<=\w[(\[]\w) | (?<=\w[(\[]\w\w) ) [)\]] (?=[a-z])""",
    re.VERBOSE,
)
