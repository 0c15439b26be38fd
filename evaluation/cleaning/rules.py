"""The cleaning rules, in the order in which they are tried."""

from collections.abc import Collection
from typing import NamedTuple

from corpus.errors import InputError, excerpt
from evaluation.cleaning.conjunctions import split_at_and
from evaluation.cleaning.context import Rule
from evaluation.cleaning.definitions import drop_definition, drop_nothing
from evaluation.cleaning.determiners import drop_determiner
from evaluation.cleaning.lists import split_list
from evaluation.cleaning.punctuation import drop_bullets, tidy_punctuation
from evaluation.cleaning.spelling import correct_spelling


class Described(NamedTuple):
    offer: Rule
    title: str
    example: str


RULES = {
    "bullets": Described(drop_bullets, "Bullets and numbering", "“2. aura” becomes “aura”."),
    "punctuation": Described(tidy_punctuation, "Punctuation and spaces", "“aura .” becomes “aura”. “CD4+” stays."),
    "nothing": Described(drop_nothing, "Words for nothing", "“none” and “N/A” are dropped."),
    "determiners": Described(drop_determiner, "Determiners", "“a pilot study” becomes “pilot study”. “a fib” stays."),
    "definitions": Described(drop_definition, "Added definitions", "“Spain as target location” becomes “Spain”."),
    "spelling": Described(correct_spelling, "Spelling", "“migrane” becomes “migraine”. “hypotension” stays."),
    "lists": Described(split_list, "Several on one line", "“gout; asthma” becomes two. “headache, migraine” stays."),
    "and": Described(split_at_and, "Split at “and”", "“nausea and vomiting” becomes two. “head and neck” stays."),
}


def rules_without(switched_off: Collection[str]) -> list[str]:
    for name in switched_off:
        if name not in RULES:
            raise InputError(f"No cleaning rule is called {excerpt(name)}. Choose from: {', '.join(RULES)}.")
    return [name for name in RULES if name not in switched_off]
