"""The 2009 paper's adjustments. They only ever remove from a recognizer's output, so trying others needs no new run."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache

from msgspec import Struct
from msgspec.structs import replace

from corpus.documents import Mention
from corpus.errors import InputError, excerpt
from corpus.identifiers import linked_ids, parse_id
from corpus.words import name_key
from vocabulary.lookup import Vocabulary
from vocabulary.subsets import chosen_types

_BETWEEN_CONJUNCTS = re.compile(r"[,/]|\b(?:and|or)\b", re.IGNORECASE)
_LONGEST_COORDINATION = 500


class Adjustments(Struct, frozen=True, omit_defaults=True):
    # The lowest score that passes. A mention without a score always does.
    threshold: float = 0.0
    # The semantic types to keep, written as in a `Subset`.
    types: tuple[str, ...] = ()
    blocked: tuple[str, ...] = ()
    # The words of a mention, and a concept that they must not be linked to.
    blocked_pairs: tuple[tuple[str, str], ...] = ()


def parse_pair(written: str) -> tuple[str, str]:
    name, _, concept = written.rpartition("=")
    if not name_key(name) or not concept.strip():
        raise InputError(f"Write a blocked pair as NAME=ID, such as diabetes=C0011860, and not {excerpt(written)}.")
    return name.strip(), concept.strip()


def check_adjustments(adjustments: Adjustments, vocabulary: Vocabulary | None) -> None:
    """A mistyped id would block nothing, and nobody would notice."""
    Adjuster(adjustments, vocabulary)
    for concept in (*adjustments.blocked, *(concept for _, concept in adjustments.blocked_pairs)):
        if vocabulary and not vocabulary.with_id(concept):
            raise InputError(f"The vocabulary has no concept {excerpt(concept)} to block. Give its id.")


class Adjuster:
    """It also holds another program to the vocabulary's subset."""

    def __init__(self, adjustments: Adjustments, vocabulary: Vocabulary | None) -> None:
        if not 0 <= adjustments.threshold <= 1:
            raise InputError("A threshold lies between 0 and 1, as scores do.")
        if adjustments.types and not vocabulary:
            raise InputError("Semantic types need a vocabulary.")
        self._threshold, self._vocabulary = adjustments.threshold, vocabulary
        self._types = chosen_types(vocabulary.header, adjustments.types) if vocabulary and adjustments.types else None
        self._blocked = set(map(self._standard, adjustments.blocked))
        self._pairs = {(name_key(name), self._standard(concept)) for name, concept in adjustments.blocked_pairs}
        self._looks_at_concepts = bool(
            adjustments.types or self._blocked or self._pairs or (vocabulary and vocabulary.subset)
        )
        self._link_objection = lru_cache(1 << 15)(self._objection_to_link)

    def passing(self, mentions: Iterable[Mention]) -> list[Mention]:
        """A mention of several concepts keeps those that pass."""
        kept = [mention for mention in mentions if not self._is_low(mention)] if self._threshold else list(mentions)
        return list(filter(None, map(self._with_passing_links, kept))) if self._looks_at_concepts else kept

    def objection(self, mention: Mention, concept: str = "") -> str:
        """Why this concept of the mention does not pass, or "" if it does."""
        if self._threshold and self._is_low(mention):
            return "below the threshold"
        return self._link_objection(mention.text, concept, len(linked_ids(mention)) > 1) if concept else ""

    def _is_low(self, mention: Mention) -> bool:
        return mention.score is not None and mention.score < self._threshold

    def _with_passing_links(self, mention: Mention) -> Mention | None:
        linked = linked_ids(mention)
        passing = [concept for concept in linked if not self._link_objection(mention.text, concept, len(linked) > 1)]
        if passing == linked:
            return mention
        return replace(mention, concepts=tuple(passing)) if passing else None

    def _objection_to_link(self, words: str, concept_id: str, is_one_of_several: bool) -> str:
        standard = self._standard(concept_id)
        if standard in self._blocked:
            return "a blocked concept"
        keys = [name_key(words), *(_conjunct_keys(words) if is_one_of_several and self._pairs else ())]
        if any((key, standard) in self._pairs for key in keys):
            return "a blocked pair"
        # A concept that the vocabulary lacks has nothing to be judged by.
        if not self._vocabulary or not (concept := self._vocabulary.with_id(concept_id)):
            return ""
        if not self._vocabulary.includes(concept.id):
            return "outside the vocabulary’s subset"
        if self._types is not None and self._types.isdisjoint(concept.types):
            return "of another semantic type"
        return ""

    def _standard(self, concept_id: str) -> str:
        concept = self._vocabulary and self._vocabulary.with_id(concept_id)
        return concept.id if concept else parse_id(concept_id)[1]


def _conjunct_keys(words: str) -> Iterator[str]:
    """What coordinated words may stand for: each part with an end of the last, or with a beginning of the first."""
    pieces = _BETWEEN_CONJUNCTS.split(words) if _BETWEEN_CONJUNCTS.search(words) else words.split("-")
    parts = [part for piece in pieces if (part := name_key(piece).split())]
    if len(parts) < 2 or len(words) > _LONGEST_COORDINATION:
        return
    first, last = parts[0], parts[-1]
    phrases = [first, last]
    phrases += [part + last[start:] for part in parts[:-1] for start in range(1, len(last))]
    phrases += [first[:end] + part for part in parts[1:] for end in range(1, len(first))]
    yield from (" ".join(phrase) + " " for phrase in phrases)
