"""Which mentions of one item are the same concept. Votes, agreement and scores all ask here."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from corpus.documents import Mention
from corpus.identifiers import linked_ids, parse_id
from corpus.words import phrase_key
from vocabulary.lookup import Vocabulary


class Meaning(NamedTuple):
    """A concept, or else a phrase that stands for its own words."""

    concept: str = ""
    phrase: str = ""


def standard_ids(ids: Iterable[str], vocabulary: Vocabulary | None) -> dict[str, str]:
    """Map each id to the one spelling of its concept, or of its cluster."""
    standard = {}
    unknown = {}
    for given in ids:
        if vocabulary and (concept := vocabulary.with_id(given)):
            standard[given] = vocabulary.counted_as(concept.id)
        else:
            unknown[given] = parse_id(given)
    # A bare id joins a prefixed one unless two sources use it: OMIM:1400 is not DOID:1400.
    sources = defaultdict(set)
    for source, local in unknown.values():
        if source:
            sources[local].add(source)
    for given, (source, local) in unknown.items():
        if not source and len(sources[local]) == 1:
            [source] = sources[local]
        standard[given] = f"{source}:{local}" if source else local
    return standard


def one_concept_each(mentions: Iterable[Mention]) -> list[Mention]:
    """Repeat a mention for each of its concepts. One that is "not in the vocabulary" is left unlinked."""
    single = []
    for mention in mentions:
        if not mention.concepts:
            single.append(mention)
        elif ids := linked_ids(mention):
            single += [replace(mention, concepts=(concept,)) for concept in ids]
        elif mention.text:
            single.append(replace(mention, concepts=()))
    return single


def unlinked(mention: Mention) -> Mention:
    """The mention as its words alone, if it has any."""
    return replace(mention, concepts=()) if mention.concepts and mention.text else mention


def partition(mentions: Sequence[Mention], vocabulary: Vocabulary | None) -> list[Meaning]:
    """The meaning of each mention, whatever their order. Each must have at most one concept.

    An ambiguous name joins a concept only if exactly one of its concepts is named unambiguously
    among these mentions. Otherwise it stands for its own words.
    """
    ids = standard_ids([mention.concepts[0] for mention in mentions if mention.concepts], vocabulary)
    readings = [
        [ids[mention.concepts[0]]] if mention.concepts else concepts_named(mention.text, vocabulary)
        for mention in mentions
    ]
    certain = {concepts[0] for concepts in readings if len(concepts) == 1}
    meanings = []
    for mention, concepts in zip(mentions, readings, strict=True):
        named = certain.intersection(concepts)
        meanings.append(Meaning(named.pop()) if len(named) == 1 else Meaning("", phrase_key(mention.text)))
    return meanings


def concepts_named(phrase: str, vocabulary: Vocabulary | None) -> list[str]:
    if vocabulary is None:
        return []
    return list(dict.fromkeys(vocabulary.counted_as(concept.id) for concept in vocabulary.named(phrase)))


def member_meant(concept: str, mentions: Iterable[Mention], vocabulary: Vocabulary | None) -> str:
    """Of the cluster that `concept` stands for, the member that these mentions gave most often."""
    if vocabulary is None or not (cluster := vocabulary.clusters.get(concept)):
        return concept
    given: Counter[str] = Counter()
    for mention in mentions:
        given.update(map(vocabulary.current_id, linked_ids(mention) or [c.id for c in vocabulary.named(mention.text)]))
    return max(cluster, key=given.__getitem__)
