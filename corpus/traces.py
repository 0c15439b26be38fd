"""How a recognizer explains itself: the phrases that it saw, and what it considered for each."""

from collections.abc import Callable, Iterable
from enum import StrEnum

from msgspec import Struct
from msgspec.structs import replace

from corpus.documents import Document, Mention, Span

# Where a reader that is asked for traces puts one, in a document's `meta`.
TRACE = "recognizer_trace"


class Fate(StrEnum):
    CHOSEN = "chosen"
    # Another candidate for the same words scored higher or, under longest match, had more words.
    OUTRANKED = "outranked"
    # The best mapping of the phrase uses its words otherwise.
    NOT_IN_BEST_MAPPING = "not in the best mapping"
    # It won its words, and then a rule about the text as a whole removed it.
    SET_ASIDE = "set aside"


class TracedCandidate(Struct, frozen=True, omit_defaults=True):
    concept: str
    # The vocabulary's name that matched, and the words that it matched.
    name: str
    spans: tuple[Span, ...]
    # From 0 to 1, like a mention's.
    score: float
    # What the score is made of.
    reasons: dict[str, float]
    fate: Fate
    # Whatever the fate and the figures do not say, in a sentence or two.
    note: str = ""

    def lies_in(self, mention: Mention) -> bool:
        spans = mention.spans
        return bool(spans) and spans[0][0] <= self.spans[0][0] and self.spans[-1][1] <= spans[-1][1]


class TracedPhrase(Struct, frozen=True):
    span: Span
    head: Span
    # Ranked, the best first.
    candidates: tuple[TracedCandidate, ...]
    # None where there is no candidate.
    mapping_score: float | None


class Trace(Struct, frozen=True):
    phrases: tuple[TracedPhrase, ...]

    def moved(self, to: Callable[[Span], Span]) -> "Trace":
        def phrase_at(old: TracedPhrase) -> TracedPhrase:
            candidates = tuple(replace(one, spans=tuple(map(to, one.spans))) for one in old.candidates)
            return TracedPhrase(to(old.span), to(old.head), candidates, old.mapping_score)

        return Trace(tuple(map(phrase_at, self.phrases)))


def trace_in(document: Document) -> Trace | None:
    return trace if isinstance(trace := document.meta.get(TRACE), Trace) else None


def trace_of_mentions(mentions: Iterable[Mention]) -> Trace:
    """All that can be said without the recognizer's help: each mention is a phrase, and its concepts were chosen."""
    phrases = []
    for mention in (mention for mention in mentions if mention.spans):
        score, whole = 1.0 if mention.score is None else mention.score, (mention.spans[0][0], mention.spans[-1][1])
        chosen = [TracedCandidate(concept, "", mention.spans, score, {}, Fate.CHOSEN) for concept in mention.concepts]
        phrases.append(TracedPhrase(whole, whole, tuple(chosen), score if chosen else None))
    return Trace(tuple(phrases))
