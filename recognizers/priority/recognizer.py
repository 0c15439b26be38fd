"""Phrases from the finder, scored by the model and linked by the mapper."""

from functools import lru_cache
from typing import NamedTuple

from msgspec.structs import replace

from corpus.documents import Mention
from corpus.identifiers import NOT_IN_VOCABULARY
from corpus.traces import Fate, Trace, TracedCandidate, TracedPhrase
from recognizers.abbreviations import Definition, definitions
from recognizers.explaining import Explainer
from recognizers.mapper import Mapper
from recognizers.mapper.candidates import Candidate
from recognizers.mapper.mappings import best_groups
from recognizers.mapper.scoring import PERFECT
from recognizers.matches import Match, mentions_of, with_abbreviations
from recognizers.names import Names
from recognizers.priority import THRESHOLD, finding
from recognizers.priority.finding import Found, Rule
from recognizers.priority.model import Judgement, PriorityModel
from recognizers.priority.names import is_long_enough, keys_of
from recognizers.priority.segments import key_of
from recognizers.queries import without_citations
from recognizers.words import Words
from vocabulary.lookup import Vocabulary


class _Link(NamedTuple):
    # Best first, and the concepts of those that tie for the best.
    candidates: list[Candidate]
    concepts: tuple[str, ...]


class _Phrase(NamedTuple):
    found: Found
    judgement: Judgement
    link: _Link
    score: float


class Priority:
    """A mention's score is the paper's PMA, which the extended model raises to the threshold for the class's names."""

    def __init__(self, vocabulary: Vocabulary, model: PriorityModel, *, as_published: bool = False) -> None:
        model.trained_on.vocabulary.warn_unless_it_is(vocabulary)
        self._names, self._mapper = Names(vocabulary), Mapper(vocabulary)
        self._phrases, self._as_published = model.phrases, as_published
        self._judge = lru_cache(1 << 16)(model.judge_forms)
        self._link = lru_cache(1 << 15)(self._mapped)

    def recognize(self, text: str) -> list[Mention]:
        return self._mentions(text, *self._read(text))

    def trace(self, text: str) -> Trace:
        words, defined, phrases = self._read(text)
        explainer = Explainer(text, words, defined, self._mentions(text, words, defined, phrases))
        return explainer.trace((_traced(words, phrase) for phrase in phrases), self._names.vocabulary)

    def _read(self, text: str) -> tuple[Words, list[Definition], list[_Phrase]]:
        words = Words(without_citations(text, self._names.is_name))

        def link(places: range) -> _Link:
            return self._link(words.quote(places.start, places.stop))

        def is_name(places: range) -> bool:
            """A short one must have the case of a vocabulary's name, and one with marks its marks."""
            key, phrase = key_of(words.forms, places), words.quote(places.start, places.stop)
            is_plain = is_long_enough(key) and all(map(words.is_joined, places[1:]))
            return bool((is_plain or self._names.concepts(key, phrase)) and self._link(phrase).concepts)

        if self._as_published:
            found, defined = finding.as_published(words, self._phrases), []
        else:
            found, defined = finding.extended(words, self._phrases, is_name), list(definitions(words))
        forms = tuple(words.forms)
        phrases = []
        for one in found:
            judgement = self._judge(forms[one.places.start : one.places.stop])
            # "Heart" is mostly anatomy, but the class itself says that heart failure is a disease.
            lowest = THRESHOLD if one.rule is Rule.NAME and not self._as_published else 0
            phrases.append(_Phrase(one, judgement, link(one.places), max(judgement.pma, lowest)))
        return words, defined, phrases

    def _mapped(self, phrase: str) -> _Link:
        # Only a name of the class may link, or else a dropped one would come back inside a mined phrase.
        in_class = self._phrases.names.__contains__
        candidates = [one for one in self._mapper.candidates(phrase) if any(map(in_class, keys_of(one.name)))]
        best = best_groups(candidates, longest_match=False)[:1]
        return _Link(candidates, tuple(candidate.concept for group in best for candidate in group))

    def _mentions(self, text: str, words: Words, defined: list[Definition], phrases: list[_Phrase]) -> list[Mention]:
        matches = sorted(
            Match(phrase.found.places.start, phrase.found.places.stop, (concepts,), phrase.score)
            for phrase in phrases
            if (concepts := phrase.link.concepts)
        )
        matches = self._with_abbreviations(words, matches, defined)
        # The score is about the words and not the link, so an ambiguous name does not share it out.
        scores = {match.spans(words): match.score for match in matches}
        return [replace(mention, score=scores[mention.spans]) for mention in mentions_of(text, words, matches, defined)]

    def _with_abbreviations(self, words: Words, matches: list[Match], defined: list[Definition]) -> list[Match]:
        """A long form that is known only by its short form has no score yet, so it is judged here."""
        unjudged = {definition.after for definition in defined} - {match.after for match in matches}
        judged, matches = set(matches), with_abbreviations(words, matches, defined, self._names)
        scores = {
            match.readings: self._judge(tuple(words.forms[match.first : match.after])).pma
            for match in matches
            if match.after in unjudged
        }
        return [m if m in judged else m._replace(score=scores.get(m.readings, m.score)) for m in matches]


def _traced(words: Words, phrase: _Phrase) -> TracedPhrase:
    (places, rule), judgement, (candidates, concepts), own_score = phrase
    span = words.span(places.start, places.stop)
    tokens = zip(places, judgement.p, judgement.q, judgement.weights, strict=True)
    shares = "; ".join(f"“{words.written[at]}” p {p:.2f}, q {q:.2f}, weight {w:.2f}" for at, p, q, w in tokens)
    if own_score > judgement.pma:
        shares += f". Its PMA is {judgement.pma:.2f}, but a name of the class scores at least {THRESHOLD}"
    reasons = {"prob": judgement.prob, "qual": judgement.qual, "mahalanobis": judgement.mahalanobis}
    traced: dict[str, TracedCandidate] = {}
    for concept, name, _, score in candidates:
        fate, note = (Fate.CHOSEN, f"{rule} {shares}.") if concept in concepts else (Fate.OUTRANKED, "")
        linking = reasons | {"mapper": score.value / PERFECT}
        traced.setdefault(concept, TracedCandidate(concept, name, (span,), own_score, linking, fate, note))
    if not traced:
        note = f"{rule} The mapper found no concept for it. {shares}."
        traced[""] = TracedCandidate(NOT_IN_VOCABULARY, "", (span,), own_score, reasons, Fate.SET_ASIDE, note)
    head = places[judgement.weights.index(max(judgement.weights))]
    mapping_score = candidates[0].score.value / PERFECT if candidates else None
    return TracedPhrase(span, words.span(head, head + 1), tuple(traced.values()), mapping_score)
