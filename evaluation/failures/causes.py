"""The kinds of failure, and a person's word on which kind one is."""

from enum import StrEnum

from msgspec import Struct

from corpus.words import phrase_key


class Cause(StrEnum):
    # Of a gold concept that was missed or only partly matched.
    NOT_IN_VOCABULARY = "not in the vocabulary"
    SPLIT_WRONGLY = "phrase split wrongly"
    RANKED_TOO_LOW = "candidate ranked too low"
    NOT_MAPPED = "phrase found but not mapped"
    MAPPED_ELSEWHERE = "mapped to something else"
    CLUSTER_MISSING = "cluster missing"
    UNKNOWN = "unknown"
    # Of a found concept that is no exact match.
    TOO_GENERAL = "too general"
    TOO_SPECIFIC = "too specific"
    UNRELATED = "unrelated concept"
    BOUNDARY = "boundary"
    SPURIOUS = "spurious"


OF_FALSE_POSITIVES = (Cause.TOO_GENERAL, Cause.TOO_SPECIFIC, Cause.UNRELATED, Cause.BOUNDARY, Cause.SPURIOUS)
OF_MISSES = tuple(cause for cause in Cause if cause not in OF_FALSE_POSITIVES)


class Failure(Struct, frozen=True):
    """What like failures share, in whichever item and run."""

    recognizer: str
    phrase: str
    concept: str
    # As the rules sorted it.
    cause: Cause

    @classmethod
    def of(cls, recognizer: str, words: str, concept: str, cause: Cause) -> "Failure":
        return cls(recognizer, phrase_key(words), concept, cause)

    @property
    def alternatives(self) -> tuple[Cause, ...]:
        return OF_FALSE_POSITIVES if self.cause in OF_FALSE_POSITIVES else OF_MISSES


class Resorting(Struct, frozen=True):
    failure: Failure
    cause: Cause
    # The id of the one item for which it holds. Empty is every item without a word of its own.
    item: str = ""
