"""How a recognizer explains itself: the phrases that it saw, and what it considered for each."""

from enum import StrEnum

from msgspec import Struct

from corpus.documents import Span


class Fate(StrEnum):
    CHOSEN = "chosen"
    # Another candidate for the same words scored higher or, under longest match, had more words.
    OUTRANKED = "outranked"
    # The best mapping of the phrase uses its words otherwise.
    NOT_IN_BEST_MAPPING = "not in the best mapping"


class TracedCandidate(Struct, frozen=True):
    concept: str
    # The vocabulary's name that matched, and the words that it matched.
    name: str
    spans: tuple[Span, ...]
    # From 0 to 1, like a mention's.
    score: float
    # What the score is made of.
    reasons: dict[str, float]
    fate: Fate


class TracedPhrase(Struct, frozen=True):
    span: Span
    head: Span
    # Best first.
    candidates: tuple[TracedCandidate, ...]
    # None where there is no candidate.
    mapping_score: float | None


class Trace(Struct, frozen=True):
    phrases: tuple[TracedPhrase, ...]
