"""What training has to say about a model. Pages store and show this, so it needs no numpy."""

from enum import StrEnum

from msgspec import Struct


class Figures(Struct, frozen=True):
    average_precision: float
    break_even: float


# On SemCat and UMLS 2008AB, with folds by name.
PUBLISHED = Figures(0.984, 0.939)


class Negatives(StrEnum):
    """Where the names outside the class came from."""

    VOCABULARY = "the other concepts of the wider vocabulary"
    REST = "the concepts outside the subset"
    TEXT = "the phrases of the corpus that hold no name of the class"


class Doubt(StrEnum):
    OUTSIDE = "also names a concept outside the class"
    UNMARKED = "mostly unmarked in the corpus"
    PART = "mostly a part of names outside the class"


class FrequentName(Struct, frozen=True):
    name: str
    concept: str
    concept_name: str
    # How many of the corpus's texts have it, and how many names outside the class.
    texts: int
    other_names: int
    doubts: tuple[Doubt, ...]
    dropped: bool


class Report(Struct, frozen=True):
    # The sizes of D, N, R′ and P2.
    names: int
    other_names: int
    repeated_phrases: int
    pairs: int
    # The class's names that are not in D for their length, and those that a corpus added to it.
    short_names: int
    learned_names: int
    tokens: int
    negatives: Negatives
    by_name: Figures
    by_concept: Figures
    # The most frequent names of the class, for review, and any others that were dropped.
    frequent: list[FrequentName]
