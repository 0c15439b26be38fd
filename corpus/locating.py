"""Finding in a text the words that someone typed."""

import re
from collections.abc import Container, Iterator

from corpus.documents import Mention, Span, quote
from corpus.errors import InputError, excerpt

_GAP = re.compile(r"…|\.\.\.")
# The pieces of one mention lie close together.
_LONGEST_GAP = 1000


def typed_form(text: str, spans: tuple[Span, ...]) -> str:
    """What `locate` takes for these spans."""
    return " … ".join(" ".join(text[start:end].split()) for start, end in spans)


def locate(text: str, words: str, near: int | None = None, taken: Container[tuple[Span, ...]] = ()) -> Mention:
    """The place nearest to an offset or, without one, the first that is not taken. "…" stands for a gap.

    Case and spacing are ignored. Part of a word counts only if it begins exactly at the offset.
    """
    pieces = [r"\s+".join(map(re.escape, piece.split())) for piece in _GAP.split(words) if piece.strip()]
    places = list(_places(text, pieces, near)) if pieces else []
    free = [spans for spans in places if near is not None or spans not in taken]
    if not free:
        raise InputError(f"The text has no {'unmarked ' if places else ''}{excerpt(words)}.")
    spans = min(free, key=lambda spans: abs(spans[0][0] - (near or 0)))
    return Mention(quote(text, spans), spans)


def _places(text: str, pieces: list[str], near: int | None) -> Iterator[tuple[Span, ...]]:
    first, *later = (re.compile(rf"(?<!\w){piece}(?!\w)", re.IGNORECASE) for piece in pieces)
    exact = near is not None and re.compile(pieces[0], re.IGNORECASE).match(text, near)
    for found in [exact] if exact else first.finditer(text):
        spans = [found.span()]
        for pattern in later:
            following = pattern.search(text, spans[-1][1], spans[-1][1] + _LONGEST_GAP)
            if not following:
                break
            spans.append(following.span())
        else:
            yield tuple(spans)
