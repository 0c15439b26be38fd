"""Noun phrases and their heads, by rules over marks, closed-class words and suffixes."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise, takewhile
from typing import NamedTuple

from recognizers.english import CLOSED_CLASS, CONJUNCTIONS, DETERMINERS, PREPOSITIONS, forms_of
from recognizers.mapper.scoring import Shape
from recognizers.words import Words

# A longer run of words is cut, which bounds the work on any text.
LONGEST_PHRASE = 12
_LONGEST_CONJUNCT = 3
_LONGEST_LIST = 20

_VERBS = forms_of(
    """
    appear became become confirm contain demonstrate develop found include including indicate involve occur remain
    reveal seem seen show shown suggest underwent using
    """
)
_ADVERB = re.compile(r"..(?:al|ous|ive|nt|ed|ing|ar|ic|re|te|gh)ly$")
_DESIGNATOR = re.compile(r"[a-z]|\d+[a-z]?|[ivx]+|type")


class Phrase(NamedTuple):
    # The numbers in the text of its words.
    places: Sequence[int]
    shape: Shape
    # How many of them, at the end, belong to the phrase with which it is coordinated.
    borrowed: int = 0


def phrases(words: Words) -> Iterator[Phrase]:
    """A noun phrase takes in the prepositional phrase after it, and then any that begin with "of"."""
    parts: list[range] = []
    for part in _noun_phrases(words):
        if parts and not _attaches(words, parts, part):
            yield _phrase(words, range(parts[0].start, parts[-1].stop), parts[0])
            parts = []
        parts.append(part)
    if parts:
        yield _phrase(words, range(parts[0].start, parts[-1].stop), parts[0])


def with_shared_heads(words: Words, found: list[Phrase]) -> Iterator[Phrase]:
    """In "breast, colon and ovarian cancer", also "breast cancer" and "colon cancer". From the last to the first."""
    shared: Sequence[int] = ()
    for following, phrase in pairwise(reversed(found)):
        after, first = phrase.places[-1] + 1, following.places[0]
        marks = "".join(words.gaps[after : first + 1]).strip()
        if after < first and CONJUNCTIONS.issuperset(words.forms[after:first]) and marks in ("", ",", "/"):
            shared = following.places[1 : following.shape.head + 1] or shared
        elif after == first and marks == "/":
            shared = following.places[1 : following.shape.head + 1]
        elif after < first or marks != "," or following.shape.any_order:
            shared = ()
        if shared and shared[0] - after <= _LONGEST_LIST:
            own = takewhile(
                lambda place: words.forms[place] not in PREPOSITIONS, phrase.places[: -_LONGEST_CONJUNCT - 1 : -1]
            )
            places = (*sorted(own), *shared)
            yield Phrase(places, Shape(len(places), len(places) - 1), len(shared))


def as_one_phrase(words: Words) -> Phrase | None:
    """All the words, whatever lies between them."""
    places = range(min(len(words.forms), LONGEST_PHRASE))
    first = next(_noun_phrases(words), None)
    if first is None or first.stop > places.stop:
        return None
    return _phrase(words, range(first.start, places.stop), first)


def is_one_phrase(name: str) -> bool:
    """MetaMap's strict model keeps only such names. An inverted name is judged the right way round."""
    head, _, modifier = name.partition(", ")
    return sum(1 for _ in phrases(Words(f"{modifier} {head}"))) == 1


def _phrase(words: Words, places: range, first_part: Sequence[int]) -> Phrase:
    nouns = [place for place in first_part if not _DESIGNATOR.fullmatch(words.forms[place])]
    head = (nouns or first_part)[-1]
    return Phrase(places, Shape(len(places), places.index(head), len(places) > len(first_part)))


def _attaches(words: Words, parts: list[range], part: range) -> bool:
    between = words.forms[parts[-1].stop : part.start]
    return (
        bool(between)
        and (between[0] == "of" or (len(parts) == 1 and between[0] in PREPOSITIONS))
        and DETERMINERS.issuperset(between[1:])
        and all(map(words.is_joined, range(parts[-1].stop, part.start + 1)))
        and part.stop - parts[0].start <= LONGEST_PHRASE
    )


def _noun_phrases(words: Words) -> Iterator[range]:
    first = 0
    for place in range(len(words.forms)):
        is_outside = _is_outside(words, place)
        if is_outside or not words.is_joined(place) or place - first == LONGEST_PHRASE:
            if first < place:
                yield range(first, place)
            first = place + is_outside
    if first < len(words.forms):
        yield range(first, len(words.forms))


def _is_outside(words: Words, place: int) -> bool:
    form = words.forms[place]
    if "-" in (words.gaps[place], words.gaps[place + 1]):
        return False
    if form in CLOSED_CLASS:
        if words.is_in_a_formula(place):
            return False
        # "Hepatitis A", "type I" and "AS" are no function words.
        return not (words.written[place].isupper() and (len(form) > 1 or words.is_joined(place)))
    if form.endswith("ed") and len(form) > 4:
        # A participle that no noun follows is a verb.
        return not words.is_joined(place + 1) or words.forms[place + 1] in CLOSED_CLASS
    return form in _VERBS or (form.endswith("ly") and _ADVERB.search(form) is not None)
