"""Another program's copy of a text, and moving what it found there onto the original."""

import unicodedata
from bisect import bisect_right
from collections.abc import Callable
from functools import lru_cache
from itertools import accumulate

from msgspec.structs import replace

from corpus.documents import Document, Mention, Span
from corpus.offsets import Convention, moved_to, placed
from corpus.spelling import spell_greek, without_accents
from corpus.traces import TRACE, trace_in

# A bar would end the text in the lines that MetaMap Lite reads.
_PLAIN = dict(zip("‘’′“”„‐‑‒–—−×⁄|øØłŁđı", "'''\"\"\"------x//oOlLdi", strict=True))
_PLAIN |= {"ß": "ss", "æ": "ae", "Æ": "Ae", "œ": "oe", "Œ": "Oe", "≤": "<=", "≥": ">=", "±": "+/-", "\u00ad": ""}


def ascii_copy(text: str) -> tuple[str, Convention]:
    """The text as one line of ASCII that begins with no space, and the way back from a span of that."""
    pieces = list(map(_in_ascii, text))
    for place, piece in enumerate(pieces):
        pieces[place] = piece.lstrip()
        if pieces[place]:
            break
    edges = list(accumulate(map(len, pieces), initial=0))

    def back(span: Span) -> Span:
        start, end = (bisect_right(edges, offset) - 1 for offset in span)
        # The last of equal edges keeps a combining accent with its letter.
        return (start, end + (edges[end] < span[1])) if 0 <= span[0] < span[1] <= edges[-1] else (0, 0)

    return "".join(pieces), back


@lru_cache(maxsize=1 << 12)
def _in_ascii(character: str) -> str:
    letters = without_accents(unicodedata.normalize("NFKC", character))
    spelled = (
        spell_greek(letter.lower()) if "Α" <= letter <= "ω" else _PLAIN.get(letter, letter) for letter in letters
    )
    return "".join(letter if " " <= letter <= "~" else " " for letter in "".join(spelled))


def is_copy(copy: str, text: str) -> bool:
    """But for white space, it is the text or the text's `ascii_copy`."""
    return copy == text or _squeezed(copy) == _squeezed(text) or _squeezed(copy) == _squeezed(ascii_copy(text)[0])


def _squeezed(text: str) -> str:
    return "".join(text.split())


def attached(document: Document, text: str, complain: Callable[[str], None]) -> Document:
    """The document with this text, and its spans fitted to it. It has a copy of the text, or none.

    A mention that does not fit is kept without its span, and `complain` is told why.
    """
    if document.text == text:
        return document
    best, problems = _fitted_to(document, text)
    if (copy := ascii_copy(text))[0] != text and (problems or _squeezed(document.text) == _squeezed(copy[0])):
        in_copy, others = _fitted_to(document, copy[0])
        if len(others) < len(problems) or (not others and _squeezed(document.text) != _squeezed(text)):
            best, problems = _moved(in_copy, text, copy[1]), others
    for problem in problems:
        complain(problem)
    return best


def _fitted_to(document: Document, text: str) -> tuple[Document, list[str]]:
    problems: list[str] = []
    convention = moved_to(document.text, text) if document.text else None
    answers = {
        name: placed(given, text, lambda problem, _: problems.append(problem), convention)
        for name, given in document.annotations.items()
    }
    return _with_trace(replace(document, text=text, annotations=answers), convention), problems


def _moved(document: Document, text: str, convention: Convention) -> Document:
    def unquoted(mention: Mention) -> Mention:
        return replace(mention, text="") if mention.spans else mention

    answers = {
        name: placed(list(map(unquoted, given)), text, lambda *_: None, convention, ())
        for name, given in document.annotations.items()
    }
    return _with_trace(replace(document, text=text, annotations=answers), convention)


def _with_trace(document: Document, convention: Convention | None) -> Document:
    trace = trace_in(document)
    return (
        replace(document, meta=document.meta | {TRACE: trace.moved(convention)}) if trace and convention else document
    )
