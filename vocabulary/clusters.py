"""Concepts that count as one, as in the corpus of Jimeno and others (2008)."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from msgspec import Struct

from corpus.documents import Document
from corpus.errors import InputError
from corpus.identifiers import linked_ids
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


def clusters_in(documents: Iterable[Document]) -> Iterator[tuple[str, ...]]:
    """Within an answer, the concepts whose mentions have the same `cluster` attribute."""
    for answer in (answer for document in documents for answer in document.annotations.values()):
        members = defaultdict(set)
        for mention in (mention for mention in answer if "cluster" in mention.attributes):
            members[str(mention.attributes["cluster"])].update(linked_ids(mention))
        yield from (tuple(sorted(ids)) for ids in members.values() if len(ids) > 1)


def usable_clusters(clusters: Iterable[tuple[str, ...]], vocabulary: Vocabulary) -> list[tuple[str, ...]]:
    """Each once, largest first, without those that would chain to an earlier one."""
    taken, usable = set(vocabulary.clusters), []
    for ids in sorted(
        {tuple(sorted(set(map(vocabulary.current_id, c)))) for c in clusters}, key=lambda c: (-len(c), c)
    ):
        if len(ids) > 1 and taken.isdisjoint(ids):
            taken.update(ids)
            usable.append(ids)
    return usable
