"""Neighbouring words that spell a name by accident, which only the words around them can show."""

import re

from recognizers.english import CLOSED_CLASS, CONJUNCTIONS, PREPOSITIONS, forms_of
from recognizers.names import Names
from recognizers.words import Words

_AFTER_AN_ARTICLE = forms_of("day night week month year time few little lot")
_BEFORE_A_SUBJECT = CLOSED_CLASS - PREPOSITIONS - CONJUNCTIONS
_TYPE = re.compile(r"\b(?:type|\d+[a-z]?|[ivx]+)\b")


def is_an_accident(words: Words, first: int, after: int, names: Names) -> bool:
    return after - first > 1 and (_ends_in_an_article(words, first, after) or _joins_a_list(words, first, after, names))


def may_be_an_article(words: Words, place: int) -> bool:
    return words.written[place] == "a" and words.gaps[place + 1].isspace() and words.goes_on(place + 1)


def is_in_a_compound(words: Words, place: int) -> bool:
    """The letter of "C-reactive" or "E. coli" belongs to the next word, but not that of "C-infected"."""
    if len(words.forms[place]) > 1 or place + 1 == len(words.forms):
        return False
    gap, following = words.gaps[place + 1], words.written[place + 1]
    if gap.strip() == ".":
        return words.written[place].isupper() and following.islower()
    is_hyphenated = words.is_joined(place + 1) and not gap[-1:].isspace()
    return is_hyphenated and not following.lower().endswith(("ed", "positive", "negative"))


def _ends_in_an_article(words: Words, first: int, after: int) -> bool:
    """As in "a vitamin a day". A query without capitals, such as "hepatitis a vaccine", may well mean the letter."""
    if not may_be_an_article(words, after - 1):
        return False
    return (
        words.forms[after] in _AFTER_AN_ARTICLE
        or (words.is_joined(first) and words.forms[first - 1] in _BEFORE_A_SUBJECT)
        or words.has_capitals
    )


def _joins_a_list(words: Words, first: int, after: int, names: Names) -> bool:
    """In "hypertension, renal failure" there is no "Hypertension, Renal". An inverted name ends its phrase."""
    commas = [place for place in range(first + 1, after) if "," in words.gaps[place] and not words.is_joined(place)]
    # "Hand, foot and mouth disease" is a list itself, and "type 2" can be no item of one.
    if not commas or not CONJUNCTIONS.isdisjoint(words.forms[first:after]):
        return False
    if _TYPE.search(" ".join(words.forms[commas[-1] : after])):
        return False
    has_conjunction = words.is_joined(after) and words.forms[after] in CONJUNCTIONS
    if words.goes_on(after) or has_conjunction or words.gaps[after].strip() == ",":
        return True
    is_alone = after - first == len(words.forms)
    return len(commas) == 1 and not is_alone and names.is_name(words.quote(commas[0], after))
