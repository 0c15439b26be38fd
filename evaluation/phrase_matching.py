"""Exact and partial matches between a recognizer's concepts and listed ones, as in the 2003 study."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import StrEnum

from msgspec import Struct

from corpus.documents import Mention
from corpus.words import name_key, phrase_key
from evaluation.matching import most_pairs
from evaluation.sameness import Meaning, concepts_named, one_concept_each, partition, unlinked
from vocabulary.lookup import Vocabulary


class Match(StrEnum):
    EXACT = "exact"
    PARTIAL = "partial"
    NONE = "none"


class Judged(Struct, frozen=True):
    """A distinct concept of the gold or of the system, and how well the other side matches it."""

    text: str
    match: Match
    # Against the gold and every annotator's answer together. Only a system's concept has this.
    weak_match: Match | None = None
    # The preferred name of the concept that it stands for, if any.
    concept_name: str = ""
    # That concept's id, or its cluster's.
    concept: str = ""


@dataclass
class _Concept:
    text: str
    meaning: Meaning
    # It is an exact match for any concept that shares one of these.
    meanings: set[Meaning] = field(default_factory=set)
    name_keys: set[str] = field(default_factory=set)


def judge_phrases(
    gold: Sequence[Mention], system: Sequence[Mention], answers: Sequence[Mention] | None, vocabulary: Vocabulary | None
) -> tuple[list[Judged], list[Judged]]:
    """Judge the gold's concepts and the system's."""
    gold, system = _references(gold, vocabulary), one_concept_each(system if vocabulary else map(unlinked, system))
    wanted = _distinct(gold, system, vocabulary)
    found = _distinct(system, gold, vocabulary, by_vocabulary_names=True)
    recalled, precise = _compare(wanted, found)
    weakly: Sequence[Match | None] = [None] * len(found)
    if answers is not None:
        # The gold is taken as it was judged above, so that weak precision is never below precision.
        in_gold = {phrase_key(mention.text) for mention in gold if not mention.concepts}
        others = [m for m in _references(answers, vocabulary) if m.concepts or phrase_key(m.text) not in in_gold]
        weakly = _compare(wanted + _distinct(others, system, vocabulary), found)[1]

    def name(concept: _Concept) -> str:
        known = vocabulary and concept.meaning.concept and vocabulary.with_id(concept.meaning.concept)
        return known.name if known else ""

    def judged(concept: _Concept, match: Match, weak: Match | None = None) -> Judged:
        return Judged(concept.text, match, weak, name(concept), concept.meaning.concept)

    return list(map(judged, wanted, recalled)), list(map(judged, found, precise, weakly))


def _references(mentions: Sequence[Mention], vocabulary: Vocabulary | None) -> list[Mention]:
    """People's mentions. Their words still count where their link leads outside this vocabulary."""
    return [
        single if vocabulary and single.concepts and vocabulary.with_id(single.concepts[0]) else unlinked(single)
        for single in one_concept_each(mentions)
    ]


def _distinct(
    mentions: Sequence[Mention],
    facing: Sequence[Mention],
    vocabulary: Vocabulary | None,
    *,
    by_vocabulary_names: bool = False,
) -> list[_Concept]:
    # One side's count never depends on the other, but the other may settle what an ambiguous name means.
    alone = partition(mentions, vocabulary)
    together = partition([*mentions, *facing], vocabulary)
    concepts: dict[Meaning, _Concept] = {}
    for mention, own, joint in zip(mentions, alone, together, strict=False):
        concept = concepts.setdefault(own, _Concept(mention.text or own.concept, own, {own}))
        if mention.concepts or not own.concept:
            concept.meanings.add(joint)
        names = [mention.text]
        if by_vocabulary_names and vocabulary and mention.concepts:
            names = _vocabulary_names(mention, vocabulary)
            concept.meanings.update(Meaning("", phrase_key(name)) for name in names)
        concept.name_keys.update(filter(None, map(name_key, names)))
    return list(concepts.values())


def _vocabulary_names(mention: Mention, vocabulary: Vocabulary) -> list[str]:
    """The linked concept's preferred name and matched name, so that the right words with a wrong link earn nothing."""
    concept = vocabulary.with_id(mention.concepts[0])
    if concept is None:
        return []
    return (
        [concept.name, mention.text]
        if vocabulary.counted_as(concept.id) in concepts_named(mention.text, vocabulary)
        else [concept.name]
    )


def _compare(references: list[_Concept], found: list[_Concept]) -> tuple[list[Match], list[Match]]:
    with_meaning, with_word = defaultdict(list), defaultdict(set)
    for place, reference in enumerate(references):
        for meaning in reference.meanings:
            with_meaning[meaning].append(place)
        for word in " ".join(reference.name_keys).split():
            with_word[word].add(place)
    same = {(r, f) for f, concept in enumerate(found) for meaning in concept.meanings for r in with_meaning[meaning]}
    within = {
        (r, f)
        for f, concept in enumerate(found)
        for key in concept.name_keys
        for r in with_word[key.split()[0]]
        if any(f" {key}" in f" {whole}" for whole in references[r].name_keys)
    }
    recalled, precise = [Match.NONE] * len(references), [Match.NONE] * len(found)
    for match, pairs in ((Match.PARTIAL, same | within), (Match.EXACT, most_pairs(sorted(same)))):
        for r, f in pairs:
            recalled[r] = precise[f] = match
    return recalled, precise
