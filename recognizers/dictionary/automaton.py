"""Reading words through the vocabulary's trie, with all their variants at once.

States are made when a text first reaches them, so their number follows the texts and not the vocabulary.
"""

from collections.abc import Iterable
from operator import itemgetter

from recognizers.english import EMPTY_HEADS, looks_like_a_condition
from recognizers.variants import DERIVATION, variants_of
from vocabulary.lookup import Vocabulary

_MOST_STEPS = 200_000
_MOST_PREFIXES = 8
# Beyond two changed words, little of the name is left.
_FARTHEST = 5
_DISTANCE = itemgetter(0)


class State(dict[str, "State | None"]):
    """The beginnings of names that the words so far may be. Indexed by a word's form, it gives the next state."""

    __slots__ = ("_automaton", "is_a_name", "keys_implied", "keys_reached", "prefixes")

    def __init__(self, automaton: "Automaton", prefixes: list[tuple[int, str]], form: str = "") -> None:
        self._automaton = automaton
        # Each with its distance, nearest first.
        self.prefixes = prefixes
        has_name = automaton.vocabulary.has_name
        self.keys_reached = [(distance, key) for distance, key in prefixes if has_name(key)]
        # The names that lack only an empty head.
        nearest, prefix = prefixes[0]
        may_be_whole = not self.keys_reached and (prefix.count(" ") > 1 or looks_like_a_condition(form))
        heads = EMPTY_HEADS if may_be_whole else ()
        self.keys_implied = [(nearest + DERIVATION, key) for head in heads if has_name(key := f"{prefix}{head} ")]
        self.is_a_name = bool(self.keys_reached or self.keys_implied)

    def __missing__(self, form: str) -> "State | None":
        automaton = self._automaton
        automaton.steps += 1
        begins_a_name = automaton.vocabulary.begins_a_name
        prefixes = []
        for so_far, prefix in self.prefixes:
            for variant, distance in variants_of(form):
                if so_far + distance <= _FARTHEST and begins_a_name(prefix + variant):
                    prefixes.append((so_far + distance, prefix + variant))
        if len(prefixes) > 1:
            prefixes = sorted(prefixes, key=_DISTANCE)[:_MOST_PREFIXES]
        state = State(automaton, prefixes, form) if prefixes else None
        self[form] = state
        return state


class Automaton:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self.vocabulary = vocabulary
        self.steps = 0
        self.start = State(self, [(0, "")])

    def forget_if_large(self) -> None:
        if self.steps > _MOST_STEPS:
            self.steps = 0
            self.start.clear()

    def after(self, forms: Iterable[str]) -> State | None:
        state = self.start
        for form in forms:
            if (following := state[form]) is None:
                return None
            state = following
        return state
