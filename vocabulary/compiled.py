"""Looking things up in a compiled vocabulary. The file is memory-mapped, so opening it costs nothing."""

from collections.abc import Iterable, Sequence
from fnmatch import fnmatchcase
from functools import lru_cache
from pathlib import Path

import marisa_trie
import msgspec

from corpus.errors import InputError
from corpus.identifiers import parse_id
from corpus.words import name_key
from vocabulary.concepts import Concept
from vocabulary.layout import map_layout

_decode_concept = msgspec.msgpack.Decoder(Concept).decode
_REMEMBERED = 1 << 16


class _Index:
    def __init__(self, sections: dict[str, memoryview], name: str) -> None:
        # The trie reads straight from this buffer, which must therefore outlive it.
        self._buffer = sections[name]
        self.trie = marisa_trie.Trie().map(self._buffer)
        self._starts = sections[f"{name}_starts"].cast("I")
        self._concepts = sections[f"{name}_concepts"].cast("I")

    def __getitem__(self, key: str) -> Sequence[int]:
        slot = self.trie.get(key)
        return () if slot is None else self._concepts[self._starts[slot] : self._starts[slot + 1]]


class Vocabulary:
    """`types`, which may hold wildcards such as `C*`, narrows which concepts a name can stand for."""

    def __init__(self, path: Path, types: Iterable[str] = ()) -> None:
        self.header, sections = map_layout(path)
        self._records = sections["concepts"]
        self._record_starts = sections["concept_starts"].cast("Q")
        self._names = _Index(sections, "names")
        self._ids = _Index(sections, "ids")
        self._types = frozenset(kind for pattern in types for kind in self._types_like(pattern))
        self.named = lru_cache(_REMEMBERED)(self._named)
        self.with_id = lru_cache(_REMEMBERED)(self._with_id)

    def _types_like(self, pattern: str) -> list[str]:
        if found := [kind for kind in self.header.types if fnmatchcase(kind.casefold(), pattern.casefold())]:
            return found
        known = ", ".join(self.header.types[:30]) + (", …" if len(self.header.types) > 30 else "")
        raise InputError(f"The vocabulary has no type {pattern!r}. Its types are: {known or 'none'}.")

    def _concept(self, number: int) -> Concept:
        return _decode_concept(self._records[self._record_starts[number] : self._record_starts[number + 1]])

    def _named(self, phrase: str) -> tuple[Concept, ...]:
        """The concepts with this name, those that prefer it first."""
        return tuple(filter(self.includes, map(self._concept, self._names[name_key(phrase)])))

    def includes(self, concept: Concept) -> bool:
        return not self._types or not self._types.isdisjoint(concept.types)

    def _with_id(self, concept_id: str) -> Concept | None:
        """The concept with this id or, failing that, this alternate id. Either side may leave out the source."""
        source, local = parse_id(concept_id)
        matches = [
            (other_source, concept)
            for concept in map(self._concept, self._ids[local])
            for other_source, other_local in map(parse_id, (concept.id, *concept.alt_ids))
            if other_local == local and (source == other_source or not source or not other_source)
        ]
        # A bare number that two sources both use could mean either concept.
        if not source and len({other for other, _ in matches} - {""}) > 1 and len({c.id for _, c in matches}) > 1:
            return None
        return matches[0][1] if matches else None

    def begins_a_name(self, key: str) -> bool:
        return next(self._names.trie.iterkeys(key), None) is not None

    def names_beginning(self, key: str) -> list[str]:
        """The name keys with which `key` begins, shortest first."""
        prefixes: list[str] = self._names.trie.prefixes(key)
        return prefixes
