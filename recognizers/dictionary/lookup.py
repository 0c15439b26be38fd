"""The longest name at each place, as it is written or in other words."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import compress, count, repeat
from operator import is_not

from recognizers.abbreviations import Definition
from recognizers.dictionary.accidents import is_an_accident
from recognizers.dictionary.automaton import Automaton, State
from recognizers.english import CLOSED_CLASS, EMPTY_HEADS, looks_like_a_condition
from recognizers.matches import Match
from recognizers.names import Names
from recognizers.variants import DERIVATION, SYNONYM, closeness
from recognizers.words import Words

# In lower case these begin hardly any real name, and following them up is slow. "In situ" is real.
_NEVER_FIRST = CLOSED_CLASS - {"in"}
_POSSESSIVE = re.compile(r"['’]s\b")


class Lookup:
    def __init__(self, names: Names) -> None:
        self._names = names
        self._automaton = Automaton(names.vocabulary)

    def longest_matches(self, words: Words, defined: list[Definition]) -> Iterator[Match]:
        self._automaton.forget_if_large()
        # A definition may interrupt a name: "von Hippel-Lindau (VHL) disease".
        asides = {definition.after for definition in defined if words.gaps[definition.after + 1] == ") "}
        forms = [*words.forms, ""]
        states = list(map(self._automaton.start.__getitem__, words.forms))
        free = 0
        for first in compress(count(), map(is_not, states, repeat(None))):
            if first < free or words.written[first] in _NEVER_FIRST:
                continue
            state, after = states[first], first + 1
            # Most words that can begin a name go no further.
            if state is not None and not (state.is_a_name or after in asides) and state[forms[after]] is None:
                continue
            reached = []
            while state is not None:
                if state.is_a_name:
                    reached.append((after, state))
                if after in asides and state[forms[after]] is None:
                    after += 1
                state = state[forms[after]]
                after += 1
            for after, state in reversed(reached):
                match = self._match_at(words, first, after, state, asides)
                if match and not is_an_accident(words, first, after, self._names):
                    yield match
                    free = after
                    break

    def _match_at(self, words: Words, first: int, after: int, state: State, asides: set[int]) -> Match | None:
        phrase = words.quote(first, after)
        keys = state.keys_reached
        if not keys and _may_lack_its_head(words, first, after):
            keys = state.keys_implied
        if match := self._first_named(keys, phrase, first, after):
            return match
        for aside in asides.intersection(range(first + 1, after - 1)):
            return self._first_named(keys, f"{words.quote(first, aside)} {words.quote(aside + 1, after)}", first, after)
        return None

    def eponyms(self, words: Words) -> Iterator[Match]:
        """At the end of a phrase, "Alzheimer's" is the disease."""
        for found in _POSSESSIVE.finditer(words.text):
            after = bisect_left(words.starts, found.start())
            if after and words.ends[after - 1] == found.end():
                goes_on = words.goes_on(after)
                keys = [(DERIVATION, f"{words.forms[after - 1]} {head} ") for head in EMPTY_HEADS if not goes_on]
                if match := self._first_named(keys, words.written[after - 1], after - 1, after):
                    yield match

    def begins_a_name(self, forms: list[str]) -> bool:
        return self._automaton.after(forms) is not None

    def reworded(self, words: Words, places: Sequence[int], first: int, after: int) -> Match | None:
        """A match from `first` up to `after`, if the words at these places, in this order, are a name."""
        state = self._automaton.after([words.forms[place] for place in places])
        if state is None or not state.keys_reached:
            return None
        return self._first_named(state.keys_reached, " ".join([words.written[place] for place in places]), first, after)

    def _first_named(self, keys: list[tuple[int, str]], phrase: str, first: int, after: int) -> Match | None:
        for distance, key in keys:
            # Alone, a synonym is too loose: a "defect" need not be an "anomaly".
            if distance == SYNONYM and after - first == 1:
                continue
            if concepts := self._names.concepts(key, phrase):
                return Match(first, after, (concepts,), closeness(distance), (), (key,))
        return None


def _may_lack_its_head(words: Words, first: int, after: int) -> bool:
    """An eponym such as "Tay-Sachs" stands without its "disease", and so does a word that is a condition itself."""
    is_eponym = after - first > 1 and words.written[after - 1][0].isupper() and not words.quote(first, after).isupper()
    return (is_eponym and words.gaps[after - 1] == "-") or looks_like_a_condition(words.forms[after - 1])
