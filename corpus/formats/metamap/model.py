"""MetaMap's full output, under the names of its JSON, and the document that it makes."""

import re
from collections.abc import Iterator
from typing import Annotated

from msgspec import Meta, Struct, field

from corpus.documents import Document, Mention, Span, quote
from corpus.errors import excerpt
from corpus.files import Source
from corpus.limits import LINE_CHARACTERS
from corpus.traces import TRACE, Fate, Trace, TracedCandidate, TracedPhrase

ANNOTATOR = "metamap"
PERFECT = 1000
# What MetaMap calls a text that came without an id. It may be the name of the whole input file.
NO_ID = re.compile(r"0{5,}(\.tx)?|USER|.*\.txt|")

_Offset = Annotated[int, Meta(ge=0, le=LINE_CHARACTERS)]
# They are written negative, so that the best sorts first.
_Score = Annotated[int, Meta(ge=-PERFECT, le=PERFECT)]


class _Part(Struct, rename="pascal"): ...


class Position(_Part):
    start_pos: _Offset
    length: _Offset


class Candidate(_Part):
    score: _Score = field(name="CandidateScore")
    concept: str = field(name="CandidateCUI")
    name: str = field(name="CandidateMatched")
    positions: list[Position] = field(name="ConceptPIs")
    negated: bool = False


class Mapping(_Part):
    mapping_score: _Score
    mapping_candidates: list[Candidate]


class SyntaxUnit(_Part):
    syntax_type: str = ""
    input_match: str = ""


class Phrase(_Part):
    phrase_text: str
    phrase_start_pos: _Offset
    syntax_units: list[SyntaxUnit] = []
    candidates: list[Candidate] = []
    mappings: list[Mapping] = []


class Utterance(_Part):
    id: str = field(name="PMID")
    text: str = field(name="UttText")
    start: _Offset = field(name="UttStartPos")
    phrases: list[Phrase] = []


class Output(_Part):
    utterances: list[Utterance]


def document_of(output: Output, source: Source) -> Document:
    """The text is the utterances, joined. MetaMap counts from the start of its input record, headers and all."""
    pieces: list[str] = []
    length = 0
    mentions: dict[tuple[object, ...], Mention] = {}
    phrases = []
    for utterance in output.utterances:
        if pieces and not pieces[-1][-1:].isspace():
            pieces.append(" ")
            length += 1
        for phrase, place in _located(utterance):
            traced = _PhraseReader(phrase, utterance.text, place, length)
            mentions |= {(mention.spans, mention.concepts): mention for mention in traced.mentions()}
            phrases += [traced.trace()] if place is not None else []
        pieces.append(utterance.text)
        length += len(utterance.text)
    key = output.utterances[0].id if output.utterances else ""
    if lost := sum(not mention.spans for mention in mentions.values()):
        source.note(f"{lost:,} mention(s) of {excerpt(key)} lie outside their utterance, and were kept without spans.")
    meta = {TRACE: Trace(tuple(phrases))}
    text = "".join(pieces).rstrip()
    return Document("" if NO_ID.fullmatch(key) else key, text, meta, {ANNOTATOR: list(mentions.values())})


def _located(utterance: Utterance) -> Iterator[tuple[Phrase, int | None]]:
    """Where each phrase stands in the utterance. Its own offset also counts the indents of a wrapped MEDLINE field."""
    text, free = _spaced(utterance.text), 0
    for phrase in utterance.phrases:
        words, place = _spaced(phrase.phrase_text), phrase.phrase_start_pos - utterance.start
        if place < 0 or not text.startswith(words, place):
            place = text.find(words, free)
        if place >= 0:
            free = place + len(words)
        yield phrase, place if place >= 0 and words.strip() else None


def _spaced(text: str) -> str:
    return re.sub(r"\s", " ", text)


class _PhraseReader:
    def __init__(self, phrase: Phrase, text: str, place: int | None, before: int) -> None:
        """The phrase is at `place` in its utterance's text, and `before` characters precede that."""
        self._phrase, self._text, self._place, self._before = phrase, text, place, before
        # Mappings that tie are all results, and repeat their candidates. Lower ones come only on request.
        self._top = max((abs(mapping.mapping_score) for mapping in phrase.mappings), default=None)
        best = (mapping for mapping in phrase.mappings if abs(mapping.mapping_score) == self._top)
        self._chosen = [candidate for mapping in best for candidate in mapping.mapping_candidates]

    def _own_spans(self, candidate: Candidate) -> tuple[Span, ...]:
        """Within the utterance. Empty, where they do not lie in it."""
        shift = (self._place or 0) - self._phrase.phrase_start_pos
        spans: list[Span] = []
        for start, end in sorted({(p.start_pos + shift, p.start_pos + shift + p.length) for p in candidate.positions}):
            if self._place is None or not 0 <= start < end <= len(self._text):
                return ()
            if spans and not self._text[spans[-1][1] : start].strip():
                start, earlier_end = spans.pop()
                end = max(end, earlier_end)
            spans.append((start, end))
        return tuple(spans)

    def _in_document(self, *spans: Span) -> tuple[Span, ...]:
        return tuple((start + self._before, end + self._before) for start, end in spans)

    def mentions(self) -> Iterator[Mention]:
        for candidate in self._chosen:
            spans = self._own_spans(candidate)
            yield Mention(
                quote(self._text, spans) or candidate.name,
                self._in_document(*spans),
                concepts=(candidate.concept,),
                attributes={"negated": True} if candidate.negated else {},
                score=abs(candidate.score) / PERFECT,
            )

    def trace(self) -> TracedPhrase:
        phrase, start = self._phrase, self._place or 0
        others = [candidate for mapping in phrase.mappings for candidate in mapping.mapping_candidates]
        listed: dict[tuple[str, tuple[Span, ...]], Candidate] = {}
        for candidate in (*self._chosen, *others, *phrase.candidates):
            if spans := self._own_spans(candidate):
                listed.setdefault((candidate.concept, spans), candidate)
        chosen = {(candidate.concept, self._own_spans(candidate)) for candidate in self._chosen}
        taken = {spans for _, spans in chosen}
        candidates = []
        for (concept, spans), candidate in sorted(listed.items(), key=lambda entry: -abs(entry[1].score)):
            lost = Fate.OUTRANKED if spans in taken else Fate.NOT_IN_BEST_MAPPING
            fate, score = Fate.CHOSEN if (concept, spans) in chosen else lost, abs(candidate.score) / PERFECT
            candidates.append(TracedCandidate(concept, candidate.name, self._in_document(*spans), score, {}, fate))
        whole = start, start + len(phrase.phrase_text.rstrip())
        head = next((unit.input_match for unit in phrase.syntax_units if unit.syntax_type == "head"), "")
        at = phrase.phrase_text.find(head) if head else -1
        span, head_span = self._in_document(whole, (start + at, start + at + len(head)) if at >= 0 else whole)
        return TracedPhrase(span, head_span, tuple(candidates), None if self._top is None else self._top / PERFECT)
