"""The dictionary's matches as a trace. It has no phrases, so each match is one."""

from collections.abc import Iterator

from corpus.traces import Fate, TracedCandidate, TracedPhrase
from corpus.words import name_key
from recognizers.dictionary.lookup import Lookup
from recognizers.matches import Match
from recognizers.variants import distance_of
from recognizers.words import Words
from vocabulary.lookup import Vocabulary

_LONGEST_INNER_NAME = 6


def traced(words: Words, match: Match, lookup: Lookup, vocabulary: Vocabulary) -> TracedPhrase:
    note = "The words are coordinated, and share a head." if len(match.readings) > 1 else ""
    candidates = list(_candidates(words, match, vocabulary, Fate.CHOSEN, note))
    for first in range(match.first, match.after):
        for after in range(min(match.after, first + _LONGEST_INNER_NAME), first, -1):
            if (first, after) != match[:2] and (inner := lookup.reworded(words, range(first, after), first, after)):
                rivals = _candidates(words, inner, vocabulary, Fate.OUTRANKED, "A longer name has these words.")
                candidates += [rival for rival in rivals if not any(rival.concept in own for own in match.readings)]
    span = words.span(match.first, match.after)
    return TracedPhrase(span, words.span(match.after - 1, match.after), tuple(candidates), match.score)


def _candidates(words: Words, match: Match, vocabulary: Vocabulary, fate: Fate, note: str) -> Iterator[TracedCandidate]:
    reasons: dict[str, float] = {"distance": distance_of(match.score)}
    for key, concepts in zip(match.keys, match.readings, strict=True):
        for concept in filter(None, map(vocabulary.with_id, concepts)):
            name = next((name for name in concept.names if name_key(name) == key), concept.name)
            yield TracedCandidate(concept.id, name, match.spans(words), match.score, reasons, fate, note)
