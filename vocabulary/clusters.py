"""Concepts that count as one, as in the corpus of Jimeno and others (2008)."""

from collections import Counter
from collections.abc import Iterable

from msgspec import Struct

from corpus.errors import InputError
from vocabulary.concepts import Concept
from vocabulary.lookup import Vocabulary


class Proposal(Struct, frozen=True):
    name: str
    uses: int
    concepts: tuple[Concept, ...]


def check_clusters(clusters: Iterable[Iterable[str]], vocabulary: Vocabulary, taken: Iterable[str] = ()) -> None:
    """If A counts as B and B as C, nobody has said that A counts as C. So no concept is in two clusters."""
    taken = set(taken)
    for cluster in clusters:
        ids = set()
        for given in cluster:
            if not (concept := vocabulary.with_id(given)):
                raise InputError(f"The vocabulary has no concept {given!r} to put in a cluster.")
            if concept.id in taken:
                raise InputError(f"{concept.name} ({concept.id}) is already in a cluster, and clusters never chain.")
            ids.add(concept.id)
        if len(ids) < 2:
            raise InputError(
                f"A cluster needs at least two concepts, and that of {min(ids, default='nothing')} has fewer."
            )
        taken |= ids


def propose_clusters(phrases: Iterable[str], vocabulary: Vocabulary) -> list[Proposal]:
    """The concepts that share one of these names, most used first. None of them is in a cluster yet."""
    uses: Counter[frozenset[str]] = Counter()
    wording: dict[frozenset[str], str] = {}
    for phrase, count in Counter(phrases).most_common():
        ids = frozenset(concept.id for concept in vocabulary.named(phrase))
        if len(ids) > 1 and ids.isdisjoint(vocabulary.clusters):
            uses[ids] += count
            wording.setdefault(ids, phrase)
    return [Proposal(wording[ids], count, vocabulary.named(wording[ids])) for ids, count in uses.most_common()]
