"""Checking spans against their quoted words, in whichever way the file counts its offsets."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import accumulate

from msgspec.structs import replace

from corpus.documents import Mention, Span, quote
from corpus.errors import InputError, excerpt

# From a span as the file counts it to code points. It gives an empty span for one that cuts a character.
Convention = Callable[[Span], Span]


def fitted(mention: Mention, text: str) -> Mention:
    """Check the spans against the quoted words, and quote the text itself. Without a text, they are taken on trust."""
    spans = tuple(sorted(mention.spans))
    for start, end in spans:
        if not 0 <= start < end or 0 < len(text) < end:
            raise InputError(f"the span {start}–{end} does not lie within the text of {len(text):,} characters")
    actual = quote(text, spans) if text else mention.text
    if mention.text == actual and spans == mention.spans:
        return mention
    if mention.text and not _is_quote_of(mention.text, actual, len(spans)):
        raise InputError(f"the text at {spans[0][0]}–{spans[-1][1]} is {excerpt(actual)}, not {excerpt(mention.text)}")
    return replace(mention, text=actual, spans=spans)


def _is_quote_of(quoted: str, actual: str, pieces: int) -> bool:
    # Corpora blank out quotation marks and line breaks in one place but not the other, and mark gaps as they please.
    if _letters(quoted) != _letters(actual):
        return False
    return pieces > 1 or len(quoted) == len(actual) or actual == actual.strip() or quoted.split() == actual.split()


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.casefold()))


def counting(widths: Iterable[int]) -> Convention:
    """The convention in which each character counts for so much."""
    edges = list(accumulate(widths, initial=0))

    def convert(span: Span) -> Span:
        start, end = (bisect_left(edges, offset) for offset in span)
        return (start, end) if end < len(edges) and (edges[start], edges[end]) == span else (0, 0)

    return convert


def in_bytes(text: str) -> Convention:
    return counting(len(character.encode(errors="replace")) for character in text)


def other_conventions(text: str) -> Iterator[Convention]:
    """UTF-8 bytes, a browser's UTF-16 units, CRLF as one character, and line breaks that were CRLF."""
    if not text.isascii():
        yield in_bytes(text)
        yield counting(1 + (character > "\uffff") for character in text)
    if "\r\n" in text:
        yield counting(not text.startswith("\r\n", place) for place in range(len(text)))
    elif "\n" in text:
        yield counting(1 + (character == "\n") for character in text)


def moved_to(old: str, new: str) -> Convention:
    """For two copies of a text that differ in their white space."""
    before = list(accumulate((not character.isspace() for character in old), initial=0))
    places = [place for place, character in enumerate(new) if not character.isspace()]

    def convert(span: Span) -> Span:
        first, last = before[span[0]], before[span[1]]
        return (places[first], places[last - 1] + 1) if first < last <= len(places) else (0, 0)

    return convert


def _converted(mention: Mention, convention: Convention) -> Mention:
    return replace(mention, spans=tuple(map(convention, mention.spans)))


def _merit(mentions: Sequence[Mention], text: str) -> int:
    """An exact quote counts for more, because a span that is a byte too long may take in only a space."""
    merit = 0
    for mention in mentions:
        with suppress(InputError):
            merit += 1 + _is_exact(mention, fitted(mention, text), text) if mention.spans else 2
    return merit


def _is_exact(given: Mention, found: Mention, text: str) -> bool:
    """Where no words are quoted, whole words are the only sign of the right place."""
    if given.text:
        return found.text == given.text
    cuts_a_word = any(0 < edge < len(text) and text[edge - 1 : edge + 1].isalnum() for s in found.spans for edge in s)
    return found.text == found.text.strip() and not cuts_a_word


def _is_doubtful(mention: Mention, text: str) -> bool:
    actual = quote(text, mention.spans)
    if mention.text:
        return mention.text != actual
    return actual != actual.strip() or any(end > len(text) for _, end in mention.spans)


def placed(
    mentions: Sequence[Mention],
    text: str,
    complain: Callable[[str, int], None],
    first: Convention | None = None,
    others: Iterable[Convention] | None = None,
) -> list[Mention]:
    """Fit the mentions by the one convention that suits them best.

    One that does not fit is kept without its span, and `complain` is told why, and its place in `mentions`.
    """
    best = [_converted(mention, first) for mention in mentions] if first else list(mentions)
    if any(mention.spans and _is_doubtful(mention, text) for mention in best):
        conventions = other_conventions(text) if others is None else others
        rivals = ([_converted(mention, convention) for mention in mentions] for convention in conventions)
        best = max([best, *rivals], key=lambda candidates: _merit(candidates, text))
    kept = []
    for place, mention in enumerate(best):
        try:
            kept.append(fitted(mention, text) if mention.spans else mention)
        except InputError as error:
            cause = f"{excerpt(mention.text)} is not at its offsets" if (0, 0) in mention.spans else error
            if mention.text or mention.concepts:
                kept.append(replace(mention, spans=()))
                complain(f"{cause}. The mention was kept without its span.", place)
            else:
                complain(f"{cause}. The mention was left out.", place)
    return kept
