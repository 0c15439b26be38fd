"""What an item's voters differ on, and how badly."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from enum import StrEnum
from hashlib import blake2b

import msgspec
from msgspec import Struct

from corpus.documents import Mention
from corpus.words import name_key, phrase_key
from evaluation.consensus import Candidate, Version
from evaluation.matching import Pair, overlapping

# Nobody weighs more alternatives than there are keys to pick one.
_MOST_RIVALS = 8
_LONGEST_PART_WORDS = 8


class Kind(StrEnum):
    MISSED = "missed"
    BOUNDARY = "boundary"
    # Attributes too.
    LABEL = "label"
    CONCEPT = "concept"
    # It was decided, but on other votes.
    VOTES_CHANGED = "changed"


class Dispute(Struct, frozen=True, omit_defaults=True):
    kind: Kind
    # The voters outside the largest camp, in thousandths.
    severity: int
    # Equal for disputes, in any item, among the same words, labels and concepts.
    likeness: int
    # The places of the candidates that other annotators gave in its stead.
    rivals: list[int] = []


def versions_of(candidate: Candidate) -> list[Version]:
    return candidate.versions or [Version(candidate.mention, candidate.annotators)]


def description(mention: Mention) -> tuple[object, ...]:
    """All that a mention says, wherever it stands."""
    return phrase_key(mention.text), mention.label, sorted(mention.concepts), sorted(mention.attributes.items())


def digest(value: object) -> int:
    return int.from_bytes(blake2b(msgspec.json.encode(value, order="sorted"), digest_size=8).digest(), signed=True)


def find_disputes(candidates: Sequence[Candidate], voters: int) -> list[Dispute | None]:
    """For each candidate. There is none where every voter gave the same, or nobody gave it."""
    partial = [place for place, candidate in enumerate(candidates) if 0 < len(candidate.annotators) < voters]
    rivals = defaultdict(list)
    for one, other in sorted(_sharing_words([candidates[place].mention for place in partial])):
        first, second = partial[one], partial[other]
        # Someone who gave both means two mentions.
        if set(candidates[first].annotators).isdisjoint(candidates[second].annotators):
            rivals[first].append(second)
    return [
        _dispute(candidate, rivals[place][:_MOST_RIVALS], candidates, voters)
        if candidate.versions or 0 < len(candidate.annotators) < voters
        else None
        for place, candidate in enumerate(candidates)
    ]


def _sharing_words(mentions: list[Mention]) -> set[Pair]:
    """Marks that overlap, and listed phrases of which one is part of the other, each pair both ways."""
    if len(mentions) < 2:
        return set()
    spans = [mention.spans for mention in mentions]
    listed = {tuple(name_key(m.text).split()): place for place, m in enumerate(mentions) if not m.spans}
    within = {(listed[part], place) for words, place in listed.items() for part in _parts(words) if part in listed}
    return overlapping(spans, spans) | within | {(whole, part) for part, whole in within}


def _parts(words: tuple[str, ...]) -> Iterator[tuple[str, ...]]:
    for length in range(1, min(len(words), _LONGEST_PART_WORDS + 1)):
        yield from (words[start : start + length] for start in range(len(words) - length + 1))


def _dispute(candidate: Candidate, rivals: list[int], candidates: Sequence[Candidate], voters: int) -> Dispute:
    versions = versions_of(candidate)
    largest = max(voters - len(candidate.annotators), *(version.votes for version in versions))
    likeness = digest([_descriptions(candidate), sorted(_descriptions(candidates[place]) for place in rivals)])
    kind = Kind.BOUNDARY if rivals else _kind([version.mention for version in versions])
    return Dispute(kind, 1000 - 1000 * largest // voters, likeness, rivals)


def _descriptions(candidate: Candidate) -> list[int]:
    return sorted(digest(description(version.mention)) for version in versions_of(candidate))


def _kind(versions: list[Mention]) -> Kind:
    first = versions[0]
    if any(version.spans != first.spans for version in versions):
        return Kind.BOUNDARY
    if any((version.label, version.attributes) != (first.label, first.attributes) for version in versions):
        return Kind.LABEL
    return Kind.CONCEPT if len(versions) > 1 else Kind.MISSED
