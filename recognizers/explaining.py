"""Bringing a trace of the names in a text into line with its mentions, which the rules of `matches` also shape."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from operator import attrgetter

from msgspec.structs import replace

from corpus.documents import Mention, Span
from corpus.traces import Fate, Trace, TracedCandidate, TracedPhrase, trace_of_mentions
from recognizers.abbreviations import Definition
from recognizers.matches import objection
from recognizers.words import Words
from vocabulary.lookup import Vocabulary


class Explainer:
    def __init__(self, text: str, words: Words, defined: list[Definition], mentions: list[Mention]) -> None:
        self._text, self._words, self._mentions = text, words, mentions
        self._long_forms = {short.removesuffix("s"): words.quote(first, after) for short, first, after in defined}
        self._mentions_at: dict[int, list[Mention]] = {}
        for mention in mentions:
            for place in self._places(mention.spans):
                self._mentions_at.setdefault(place, []).append(mention)
        self._explained: set[tuple[tuple[Span, ...], str]] = set()

    def trace(self, phrases: Iterable[TracedPhrase], vocabulary: Vocabulary) -> Trace:
        """In the result, the chosen candidates are exactly the mentions' concepts."""
        settled = [replace(phrase, candidates=tuple(map(self._settled, phrase.candidates))) for phrase in phrases]
        rest = [
            replace(mention, concepts=concepts)
            for mention in self._mentions
            if (concepts := tuple(c for c in mention.concepts if (mention.spans, c) not in self._explained))
        ]
        added = trace_of_mentions(rest).phrases
        taken = {phrase.span for phrase in added}
        settled = [phrase for phrase in settled if phrase.candidates or phrase.span not in taken]
        for phrase in added:
            candidates = (self._by_definition(candidate, vocabulary) for candidate in phrase.candidates)
            settled.append(replace(phrase, candidates=tuple(candidates)))
        return Trace(tuple(sorted(settled, key=attrgetter("span"))))

    def _places(self, spans: tuple[Span, ...]) -> range:
        return range(bisect_right(self._words.ends, spans[0][0]), bisect_left(self._words.starts, spans[-1][1]))

    def _settled(self, candidate: TracedCandidate) -> TracedCandidate:
        if candidate.fate is not Fate.CHOSEN:
            return candidate
        places = self._places(candidate.spans)
        around = list(filter(candidate.lies_in, self._mentions_at.get(places[0], ())))
        definition = self._definition(places)
        for mention in sorted(around, key=lambda mention: mention.spans != candidate.spans):
            if candidate.concept in mention.concepts:
                self._explained.add((mention.spans, candidate.concept))
                return replace(candidate, note=_joined(candidate.note, definition, _changes(candidate, mention)))
        if definition:
            return replace(candidate, fate=Fate.SET_ASIDE, note=definition)
        if any(mention.spans == candidate.spans for mention in around):
            note = "The name is ambiguous. The other concept is named plainly in the text, or comes first for it."
            return replace(candidate, fate=Fate.OUTRANKED, note=note)
        if note := objection(self._text, self._words, places.start, places.stop):
            return replace(candidate, fate=Fate.SET_ASIDE, note=note)
        return replace(candidate, fate=Fate.OUTRANKED, note="Another mention has these words.")

    def _by_definition(self, candidate: TracedCandidate, vocabulary: Vocabulary) -> TracedCandidate:
        places, concept = self._places(candidate.spans), vocabulary.with_id(candidate.concept)
        note = self._definition(places) or "The text abbreviates these words, and the vocabulary has their short form."
        return replace(candidate, name=concept.name if concept else candidate.name, note=note)

    def _definition(self, places: range) -> str:
        for written in (self._words.quote(places.start, places.stop), *self._words.written[places.start : places.stop]):
            if (short_form := written.removesuffix("s")) in self._long_forms:
                return f"The text defines {short_form} as “{self._long_forms[short_form]}”."
        return ""


def _changes(candidate: TracedCandidate, mention: Mention) -> str:
    notes = []
    if mention.spans != candidate.spans:
        notes.append("The mention also takes in the words beside it.")
    if mention.score is not None and mention.score < candidate.score:
        notes.append("The mention’s score is shared out among the concepts of an ambiguous name.")
    return _joined(*notes)


def _joined(*notes: str) -> str:
    return " ".join(filter(None, notes))
