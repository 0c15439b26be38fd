"""Where the sentences of a biomedical text lie."""

import re
from collections.abc import Iterator

from corpus.documents import Span

_END = re.compile(r"""[.!?]+["'”’)\]]*(?=\s+(\S+))|(?<=\S)(?=[ \t\r]*\n[ \t\r]*\n)""")
_ABBREVIATION = re.compile(
    r"(?:\b(?:al|approx|ca|cf|co|dr|drs|e\.g|eq|figs?|i\.e|inc|mr|mrs|nos?|prof|refs?|resp|spp?|st|var|viz|vol|vs)"
    r"|\b(?:[a-z]\.)+[a-z])\.$",
    re.IGNORECASE,
)
# "J. Smith" goes on, but "vitamin D. The" does not.
_INITIAL = re.compile(r"(?:^|[\s(])[A-Z]\.$")
_OPENER = re.compile(r"(?:A|An|The|This|These|That|Those|We|It|In|Our|There|However|To|Of|All|After|No)\b|[A-Z]{4,}:?")


def sentences(text: str) -> Iterator[Span]:
    start = 0
    for found in _END.finditer(text):
        if found[1] is None or _ends_here(text[max(found.end() - 12, 0) : found.end()], found[1]):
            yield from trimmed(text, start, found.end())
            start = found.end()
    yield from trimmed(text, start, len(text))


def _ends_here(before: str, following: str) -> bool:
    word = following.lstrip("\"'“‘([")
    # A gene or a drug may begin a sentence in lower case: "p53", "mRNA", "beta-Blockers".
    if word.islower() and not re.match(r"[a-z]{1,3}\d", word):
        return False
    return bool(_OPENER.match(word)) if _ABBREVIATION.search(before) or _INITIAL.search(before) else True


def trimmed(text: str, start: int, end: int) -> Iterator[Span]:
    """The span without the white space at its ends, unless that is all there is."""
    piece = text[start:end]
    if words := piece.strip():
        start += len(piece) - len(piece.lstrip())
        yield start, start + len(words)
