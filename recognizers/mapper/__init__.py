"""MetaMap's method (Aronson 2001), written anew: phrases, variants, scored candidates and the best mapping."""

from collections.abc import Iterable
from typing import NamedTuple

from corpus.documents import Mention
from corpus.traces import Fate, Trace, TracedCandidate, TracedPhrase
from corpus.words import name_key
from recognizers.abbreviations import Definition, definitions
from recognizers.english import CLOSED_CLASS
from recognizers.explaining import Explainer
from recognizers.mapper.candidates import Candidate, CandidateFinder
from recognizers.mapper.mappings import Group, Mapping, best_groups, best_mappings
from recognizers.mapper.phrases import Phrase, as_one_phrase, phrases, with_shared_heads
from recognizers.mapper.scoring import PERFECT
from recognizers.matches import Match, mentions_of, with_abbreviations
from recognizers.names import Names
from recognizers.queries import without_citations
from recognizers.words import Words
from vocabulary.lookup import Vocabulary


class _Analysis(NamedTuple):
    phrase: Phrase
    candidates: list[Candidate]
    groups: list[Group]
    mappings: list[Mapping]


class Mapper:
    """`strict` leaves out names of several phrases. Without `top_ranked_only`, every candidate that is best for
    its words is a mention. With `longest_match`, a candidate gives way to any that has its words and more.
    """

    def __init__(
        self, vocabulary: Vocabulary, *, strict: bool = False, top_ranked_only: bool = True, longest_match: bool = False
    ) -> None:
        self._names = Names(vocabulary)
        self._finder = CandidateFinder(self._names, strict=strict)
        self._top_ranked_only, self._longest_match = top_ranked_only, longest_match

    def recognize(self, text: str) -> list[Mention]:
        return self._mentions(text, *self._read(text))

    def link(self, phrase: str) -> list[Mention]:
        """The concepts of a text that is known to be one phrase, best first."""
        words = Words(phrase)
        whole = as_one_phrase(words)
        matches = self._matches(words, [self._analyse(words, whole, {})]) if whole else []
        return _each_once(mentions_of(phrase, words, sorted(matches, key=lambda match: -match.score), []))

    def candidates(self, phrase: str) -> list[Candidate]:
        """Every name that such a text may hold, best first."""
        whole = as_one_phrase(words := Words(phrase))
        return self._finder.candidates(words, whole, {}) if whole else []

    def trace(self, text: str) -> Trace:
        words, defined, found = self._read(text)
        analyses = list(found)
        phrases = (_traced(words, one, self._winners(one)) for one in analyses if _is_shown(one))
        explainer = Explainer(text, words, defined, self._mentions(text, words, defined, analyses))
        return explainer.trace(phrases, self._names.vocabulary)

    def _mentions(
        self, text: str, words: Words, defined: list[Definition], analyses: Iterable[_Analysis]
    ) -> list[Mention]:
        matches = with_abbreviations(words, self._matches(words, analyses), defined, self._names)
        return _each_once(mentions_of(text, words, matches, defined))

    def _read(self, text: str) -> tuple[Words, list[Definition], Iterable[_Analysis]]:
        words = Words(without_citations(text, self._names.is_name))
        defined = list(definitions(words))
        expansions = {short_form: name_key(words.quote(first, after)) for short_form, first, after in defined}
        found = list(phrases(words))
        found = sorted([*found, *with_shared_heads(words, found)], key=lambda phrase: phrase.places[0])
        return words, defined, (self._analyse(words, phrase, expansions) for phrase in found)

    def _analyse(self, words: Words, phrase: Phrase, expansions: dict[str, str]) -> _Analysis:
        candidates = self._finder.candidates(words, phrase, expansions)
        groups = best_groups(candidates, longest_match=self._longest_match)
        return _Analysis(phrase, candidates, groups, best_mappings(phrase.shape, groups) if groups else [])

    def _matches(self, words: Words, analyses: Iterable[_Analysis]) -> list[Match]:
        return sorted(_match(words, one.phrase, group) for one in analyses for group in self._winners(one))

    def _winners(self, analysis: _Analysis) -> list[Group]:
        return analysis.mappings[0].groups if analysis.mappings and self._top_ranked_only else analysis.groups


def _each_once(mentions: list[Mention]) -> list[Mention]:
    """A concept's names may differ only in function words, and so give the same mention. The best stays."""
    best: dict[object, Mention] = {}
    for mention in mentions:
        key = (mention.spans, mention.concepts)
        if key not in best or (mention.score or 0) > (best[key].score or 0):
            best[key] = mention
    return list(best.values())


def _match(words: Words, phrase: Phrase, group: Group) -> Match:
    linked = [phrase.places[place] for place in group[0].places]
    unlinked = [place for place in range(linked[0], linked[-1]) if place not in linked]
    # "Cancer of the breast" is one stretch of text, though the name has no "of the".
    skipped = () if all(words.forms[place] in CLOSED_CLASS for place in unlinked) else tuple(unlinked)
    concepts = tuple(candidate.concept for candidate in group)
    return Match(linked[0], linked[-1] + 1, (concepts,), group[0].score.value / PERFECT, skipped)


def _is_shown(analysis: _Analysis) -> bool:
    """A phrase that we put together is only a guess, until a name bears it out."""
    return bool(analysis.candidates) or not analysis.phrase.borrowed


def _traced(words: Words, analysis: _Analysis, winners: list[Group]) -> TracedPhrase:
    phrase, candidates, groups, mappings = analysis
    fates = {candidate: Fate.NOT_IN_BEST_MAPPING for group in groups for candidate in group}
    fates |= {candidate: Fate.CHOSEN for group in winners for candidate in group}
    traced = [
        TracedCandidate(
            candidate.concept,
            candidate.name,
            _match(words, phrase, [candidate]).spans(words),
            candidate.score.value / PERFECT,
            candidate.score._asdict(),
            fates.get(candidate, Fate.OUTRANKED),
        )
        for candidate in candidates
    ]
    head = phrase.places[phrase.shape.head]
    return TracedPhrase(
        words.span(phrase.places[0], phrase.places[-1] + 1),
        words.span(head, head + 1),
        tuple(traced),
        mappings[0].score / PERFECT if mappings else None,
    )
