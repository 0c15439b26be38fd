"""Reading a compiled vocabulary, by concept number. The file is memory-mapped, so opening it costs nothing."""

from functools import cached_property

import marisa_trie
import msgspec

from corpus.identifiers import parse_id
from vocabulary.compiled.layout import read_header
from vocabulary.concepts import Concept

_decode_concept = msgspec.msgpack.Decoder(Concept).decode


class Table:
    """For each slot, some numbers."""

    def __init__(self, file: "CompiledFile", name: str) -> None:
        self.starts, self.values = file.numbers(f"{name}.starts"), file.numbers(f"{name}.values")

    def __getitem__(self, slot: int) -> memoryview:
        return self.values[self.starts[slot] : self.starts[slot + 1]]


class Index:
    """For each text key, some numbers."""

    def __init__(self, file: "CompiledFile", name: str) -> None:
        self.keys = file.trie(f"{name}.keys")
        self._table = Table(file, name)

    def __getitem__(self, key: str) -> memoryview:
        slot = self.keys.get(key)
        return self._table.values[:0] if slot is None else self._table[slot]


class CompiledFile:
    def __init__(self, content: memoryview, name: str) -> None:
        self.header = read_header(content, name)
        # A trie reads straight from its buffer, which must therefore outlive it.
        self._sections = {name: content[start:end] for name, (start, end) in self.header.sections.items()}
        self._records, self._record_starts = self._sections["records"], self._sections["record_starts"].cast("Q")
        # Live concepts are numbered first, and then the retired.
        self.size = len(self._record_starts) - 1
        self.first_entry, self.entry_concept = self.numbers("first_entry"), self.numbers("entry_concept")
        self.children = Table(self, "children")

    def numbers(self, name: str) -> memoryview:
        return self._sections[name].cast("I")

    def trie(self, name: str) -> marisa_trie.Trie:
        return marisa_trie.Trie().map(self._sections[name])

    @cached_property
    def names(self) -> Index:
        return Index(self, "names")

    @cached_property
    def words(self) -> marisa_trie.Trie:
        return self.trie("words")

    @cached_property
    def _ids(self) -> Index:
        return Index(self, "ids")

    def concept(self, number: int) -> Concept:
        return _decode_concept(self._records[self._record_starts[number] : self._record_starts[number + 1]])

    def find(self, concept_id: str) -> int | None:
        """The live concept with this id, else with this alternate id, else the retired one. The source is optional."""
        source, local = parse_id(concept_id)
        matches = [
            ((concept.retired, place > 0, source != other_source), number, other_source)
            for number in self._ids[local]
            for concept in [self.concept(number)]
            for place, (other_source, other_local) in enumerate(map(parse_id, (concept.id, *concept.alt_ids)))
            if other_local == local and (source == other_source or not source or not other_source)
        ]
        if not matches:
            return None
        best, number, its_source = min(matches)
        # A bare number that two sources both use could mean either concept.
        rivals = (n != number and other != its_source for rank, n, other in matches if rank == best)
        return None if any(rivals) else number
