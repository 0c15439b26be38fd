"""Maximal segments, and the two ways of finding phrases in one. Phrases are name keys, as in `corpus.words`."""

from collections.abc import Callable, Container, Iterator

from marisa_trie import Trie

from recognizers.english import CLOSED_CLASS
from recognizers.mapper.phrases import LONGEST_PHRASE
from recognizers.words import Words


def maximal_segments(words: Words) -> Iterator[range]:
    """The runs of words between marks and stop words. A hyphen is spacing."""
    first = 0
    for place, (form, gap) in enumerate(zip(words.forms, words.gaps, strict=False)):
        is_stop = form in CLOSED_CLASS and not _is_a_label(words, place)
        if is_stop or (gap != " " and not words.is_joined(place)):
            if first < place:
                yield range(first, place)
            first = place + is_stop
    if first < len(words.forms):
        yield range(first, len(words.forms))


def _is_a_label(words: Words, place: int) -> bool:
    """As in "hepatitis A" and "type I"."""
    return words.written[place] in ("A", "I") and words.is_joined(place)


def key_of(forms: list[str], places: range) -> str:
    return " ".join(forms[places.start : places.stop]) + " "


def longest_phrases(
    forms: list[str], segment: range, phrases: Trie, is_wanted: Callable[[range], bool] = bool
) -> list[range]:
    """The paper's I: from left to right, the longest of the phrases that begins at each place."""
    found: list[range] = []
    first = segment.start
    while first < segment.stop:
        after = first + 1
        for key in reversed(phrases.prefixes(" ".join(forms[first : min(first + LONGEST_PHRASE, segment.stop)]) + " ")):
            if is_wanted(places := range(first, first + key.count(" "))):
                found.append(places)
                after = places.stop
                break
        first = after
    return found


def chains(forms: list[str], segment: range, pairs: Container[str]) -> list[range]:
    """The paper's J: the longest runs, of two words or more, in which all neighbours are one of the pairs."""
    found: list[range] = []
    for place in segment[1:]:
        if f"{forms[place - 1]} {forms[place]} " in pairs:
            goes_on = found and found[-1].stop == place and len(found[-1]) < LONGEST_PHRASE
            if goes_on:
                found[-1] = range(found[-1].start, place + 1)
            elif not found or found[-1].stop < place:
                found.append(range(place - 1, place + 1))
    return found
