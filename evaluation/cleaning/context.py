"""What a cleaning rule is given, and what it gives back."""

import re
from functools import cached_property
from itertools import groupby, pairwise
from operator import itemgetter
from typing import NamedTuple, Protocol

from corpus.words import name_key
from vocabulary.lookup import Vocabulary

LETTERS = re.compile(r"(?<!\w)[^\W\d_]++(?!\w)")


class Context:
    """One item's text, indexed only as far as the rules ask, and the study's vocabulary."""

    def __init__(self, text: str, vocabulary: Vocabulary | None) -> None:
        self.text, self.vocabulary = text, vocabulary

    def is_name(self, phrase: str) -> bool:
        return bool(self.vocabulary and self.vocabulary.named(phrase))

    def says(self, phrase: str) -> bool:
        """Whether the text has these words in a row, in any form."""
        key = name_key(phrase)
        words = key.split()
        # The sets spare a long text from being searched for each of thousands of phrases.
        if not words or not self.forms.issuperset(words) or (words[1:] and not self._pairs.issuperset(pairwise(words))):
            return False
        return len(words) < 3 or f" {key}" in self._key

    @cached_property
    def _pairs(self) -> set[tuple[str, str]]:
        return set(pairwise(self._key.split()))

    @cached_property
    def _key(self) -> str:
        return f" {name_key(self.text)}"

    @cached_property
    def forms(self) -> set[str]:
        return set(self._key.split())

    @cached_property
    def words(self) -> set[str]:
        """As they are spelled, in lower case."""
        return set(LETTERS.findall(self.text.lower()))

    @cached_property
    def words_by_initial(self) -> dict[str, list[str]]:
        return {initial: list(words) for initial, words in groupby(sorted(self.words), itemgetter(0))}

    @cached_property
    def after_capital_a(self) -> set[str]:
        """In running lower-case text an article has no capital: "group A streptococcus"."""
        return set(re.findall(r"(?<=[a-z] A )[a-z]\w*", self.text))


class Offer(NamedTuple):
    """The phrases that would take one phrase's place: none, one or several."""

    phrases: list[str]
    # Why a person must decide. A safe change has no doubt.
    doubt: str = ""


class Rule(Protocol):
    def __call__(self, phrase: str, context: Context, /) -> Offer | None: ...
