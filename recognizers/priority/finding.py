"""The phrase finder of the paper's Figure 1."""

from collections.abc import Callable, Iterator
from enum import StrEnum
from typing import NamedTuple

from recognizers.priority.model import PhraseSets
from recognizers.priority.names import is_long_enough
from recognizers.priority.segments import chains, key_of, longest_phrases, maximal_segments
from recognizers.words import Words


class Rule(StrEnum):
    NAME = "It is a name of the class (D)."
    REPEATED = "Several training texts repeat it (R′)."
    CHAIN = "Its neighbouring words go together in the training texts (P2)."


class Found(NamedTuple):
    places: range
    rule: Rule


def as_published(words: Words, phrases: PhraseSets) -> Iterator[Found]:
    """The paper's results count only what D gave."""
    forms = words.forms
    for segment in maximal_segments(words):
        for places in longest_phrases(forms, segment, phrases.names, lambda at: is_long_enough(key_of(forms, at))):
            yield Found(places, Rule.NAME)


def extended(words: Words, phrases: PhraseSets, is_name: Callable[[range], bool]) -> Iterator[Found]:
    """All of Figure 1. A name may also be short, or reach across stop words and marks, if `is_name` agrees."""
    forms = words.forms
    names = longest_phrases(forms, range(len(forms)), phrases.names, is_name)
    yield from (Found(places, Rule.NAME) for places in names)
    named = set().union(*names)
    for segment in maximal_segments(words) if phrases.repeated or phrases.pairs else ():
        if len(segment) > 1 and named.isdisjoint(segment):
            if repeated := longest_phrases(forms, segment, phrases.repeated):
                yield from (Found(places, Rule.REPEATED) for places in repeated)
            elif (chained := chains(forms, segment, phrases.pairs)) and not longest_phrases(
                forms, segment, phrases.others
            ):
                yield from (Found(places, Rule.CHAIN) for places in chained)
