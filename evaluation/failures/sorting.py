"""Sorting one item's failures, by the kinds that Pratt and Yetisgen-Yildiz (2003) found by hand."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from corpus.documents import Mention, Span
from corpus.errors import excerpt
from corpus.identifiers import linked_ids
from corpus.traces import Fate, Trace, TracedCandidate, TracedPhrase
from evaluation.failures.causes import Cause
from evaluation.failures.concepts import Concepts
from evaluation.failures.places import MOST_OVERLAPPING, ByPlace, Places
from evaluation.phrase_matching import Judged, Match
from evaluation.sameness import concepts_named

Verdict = tuple[Cause, str]


class _Placed(NamedTuple):
    mention: Mention
    span: Span | None
    concepts: list[str]


class _Side:
    """The gold's mentions or the recognizer's."""

    def __init__(self, mentions: Sequence[Mention], places: Places, concepts: Concepts) -> None:
        self.all = [
            _Placed(
                mention,
                places.extent(mention),
                list(map(concepts.standard, linked_ids(mention))) or concepts_named(mention.text, concepts.vocabulary),
            )
            for mention in mentions
        ]
        self.at = ByPlace((placed.span, placed) for placed in self.all).at
        self._with: defaultdict[tuple[str, str], list[_Placed]] = defaultdict(list)
        for placed in self.all:
            for key in (("", placed.mention.text), *((concept, "") for concept in placed.concepts)):
                self._with[key].append(placed)

    def behind(self, judged: Judged) -> list[_Placed]:
        """The mentions of one distinct concept, from the one whose words it goes by."""
        given = self._with.get((judged.concept, "")) or self._with.get(("", judged.text), [])
        return sorted(given, key=lambda placed: placed.mention.text != judged.text)[:MOST_OVERLAPPING]


class Sorter:
    """For one run's output on one item."""

    def __init__(
        self,
        places: Places,
        gold: Sequence[Mention],
        found: Sequence[Mention],
        unadjusted: Sequence[Mention],
        trace: Trace | None,
        concepts: Concepts,
    ) -> None:
        self._text, self._concepts, self._trace = places.text, concepts, trace
        self._gold, self._found = _Side(gold, places, concepts), _Side(found, places, concepts)
        self._held_back = {concepts.standard(concept): m for m in unadjusted for concept in linked_ids(m)}

    def miss(self, gold: Judged) -> Verdict:
        meant = self._concepts.meant_by(gold)
        if self._concepts.vocabulary and not meant:
            lacks = f"{gold.concept} is outside the run’s vocabulary." if gold.concept else "No concept has this name."
            return Cause.NOT_IN_VOCABULARY, lacks
        spans: list[Span | None] = [placed.span for placed in self._gold.behind(gold) if placed.span]
        verdicts = (verdict for span in spans or [None] for verdict in self._reasons(gold, meant, span))
        # Of a concept's several places, the one where the recognizer came closest tells most.
        return min(verdicts, key=lambda verdict: _CLOSEST_FIRST.index(verdict[0]))

    def _reasons(self, gold: Judged, meant: list[str], span: Span | None) -> Iterator[Verdict]:
        called, there = self._concepts.called, self._found.at(span)
        for concept in meant:
            for rival in (rival for placed in there for rival in placed.concepts if rival not in meant):
                if name := self._concepts.shared_name(concept, rival):
                    yield Cause.CLUSTER_MISSING, f"It gave {called(rival)}, which is also called {excerpt(name)}."
            if concept in self._held_back:
                yield Cause.RANKED_TOO_LOW, "It was found, but the threshold or a block held it back."
            for candidate in self._candidates.get(concept, ()):
                if candidate.fate is not Fate.CHOSEN:
                    yield (
                        Cause.RANKED_TOO_LOW,
                        f"It was a candidate, at {candidate.score:.2f}, and was {candidate.fate}.",
                    )
        for placed in there:
            if placed.concepts and (placed.span == span or (gold.match is Match.NONE and self._in_one_phrase(span))):
                gave = called(placed.concepts[0])
                yield Cause.MAPPED_ELSEWHERE, f"It mapped {excerpt(placed.mention.text)} to {gave}."
        yield self._by_phrases(span)

    def _by_phrases(self, span: Span | None) -> Verdict:
        if span is None:
            return Cause.UNKNOWN, "The text does not have these words."
        if self._trace is None:
            return Cause.UNKNOWN, "The run has no trace of its phrases."
        phrases = " | ".join(excerpt(self._text[slice(*phrase.span)], 40) for phrase in self._phrases.at(span)[:4])
        if not phrases:
            return Cause.NOT_MAPPED, "It matched no name in these words."
        if self._in_one_phrase(span):
            return Cause.NOT_MAPPED, f"Its phrase {phrases} holds these words, but the concept was no candidate."
        return Cause.SPLIT_WRONGLY, f"It took the words as {phrases}."

    def _in_one_phrase(self, span: Span | None) -> bool:
        return span is not None and any(p.span[0] <= span[0] and span[1] <= p.span[1] for p in self._phrases.at(span))

    @cached_property
    def _phrases(self) -> ByPlace[TracedPhrase]:
        return ByPlace((phrase.span, phrase) for phrase in (self._trace.phrases if self._trace else ()))

    @cached_property
    def _candidates(self) -> dict[str, list[TracedCandidate]]:
        by_concept = defaultdict(list)
        for phrase in self._trace.phrases if self._trace else ():
            for candidate in phrase.candidates:
                by_concept[self._concepts.standard(candidate.concept)].append(candidate)
        return by_concept

    def false_positive(self, found: Judged) -> Verdict:
        called = self._concepts.called
        facing = [(placed, gold) for placed in self._found.behind(found) for gold in self._gold.at(placed.span)]
        # Only the gold on the same words is asked about, if there is any.
        near = [gold for _, gold in facing] or self._gold.all[:MOST_OVERLAPPING]
        for concept in (concept for gold in near for concept in gold.concepts if found.concept):
            if self._concepts.is_broader(found.concept, concept):
                return Cause.TOO_GENERAL, f"The gold has {called(concept)}, which is below it."
            if facing and self._concepts.is_broader(concept, found.concept):
                return Cause.TOO_SPECIFIC, f"The gold has {called(concept)}, which is above it."
        for placed, gold in facing:
            if placed.span == gold.span:
                has = called(gold.concepts[0]) if gold.concepts else "no concept"
                return Cause.UNRELATED, f"The gold has {has} for the same words."
        if facing:
            return Cause.BOUNDARY, f"The gold has {excerpt(facing[0][1].mention.text)} there."
        return Cause.SPURIOUS, "The gold has nothing there."

    def right_but_for_boundaries(self) -> int:
        """The marks that have a gold mark's concept and other words. They are no failure at the level of concepts."""
        exact = {gold.mention.spans for gold in self._gold.all}
        return sum(
            any(gold.mention.spans and set(gold.concepts) & set(placed.concepts) for gold in self._gold.at(placed.span))
            for placed in self._found.all
            if placed.mention.spans and placed.mention.spans not in exact
        )


_CLOSEST_FIRST = (
    Cause.CLUSTER_MISSING,
    Cause.RANKED_TOO_LOW,
    Cause.MAPPED_ELSEWHERE,
    Cause.SPLIT_WRONGLY,
    Cause.NOT_MAPPED,
    Cause.UNKNOWN,
)
