"""From concepts to a compiled file. The same concepts always give the same bytes."""

import hashlib
from array import array
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from tempfile import TemporaryFile
from typing import IO

import marisa_trie
import msgspec
import numpy as np

from corpus.errors import InputError, excerpt
from corpus.identifiers import parse_id
from corpus.limits import NAME_CHARACTERS
from corpus.words import WORD, name_form, name_key
from vocabulary.compiled.layout import FORMAT_VERSION, Header, Standing, Writer
from vocabulary.compiled.merging import Merged
from vocabulary.compiled.tables import IndexBuilder, write_numbers, write_table
from vocabulary.concepts import Concept, uninverted
from vocabulary.reading import Reading, Watcher, unwatched
from vocabulary.search_words import indexed_words, merit


def compile_vocabulary(
    parts: Iterable[Concept], file: IO[bytes], reading: Reading, watch: Watcher = unwatched
) -> Header:
    writer = Writer(file)
    with ExitStack() as spools:
        builder = _Builder(lambda: IndexBuilder(spools.enter_context(TemporaryFile("w+", -1, "utf-8", "\n"))))
        with TemporaryFile() as spool:
            merged = Merged(watch(parts, None), spool)
            if not merged.live:
                raise InputError("The vocabulary holds no concepts.")
            writer.add("records", builder.records(watch(merged, len(merged)), merged))
            live, retired = merged.live, len(merged) - merged.live
            del merged
        builder.write(writer, live)

    origins = list(reading.origins.values())
    types = {code: reading.type_names.get(code, "") for code in sorted(builder.types)}
    builder.digest.update(msgspec.json.encode((origins, types)))
    counts = (live, retired, builder.name_count)
    return writer.finish(
        Header(FORMAT_VERSION, builder.digest.hexdigest(), *counts, types, sorted(builder.sources), origins)
    )


class _Lexicon(dict[str, tuple[str, bytes]]):
    """For each word as it is written, its part of a name key and the numbers of its searched words."""

    def __init__(self) -> None:
        self.numbers: dict[str, int] = {}

    def __missing__(self, written: str) -> tuple[str, bytes]:
        if len(self) > 500_000:
            self.clear()
        numbers = [self.numbers.setdefault(word, len(self.numbers)) for word in indexed_words(written)]
        found = self[written] = (name_form(written) + " ", array("I", numbers).tobytes())
        return found


class _Builder:
    def __init__(self, new_index: Callable[[], IndexBuilder]) -> None:
        self.digest = hashlib.sha256()
        self.name_count = 0
        self.types: set[str] = set()
        self.sources: set[str] = set()
        self._indexes = {name: new_index() for name in ("names", "ids", "types", "sources")}
        self._lexicon = _Lexicon()
        self._record_starts = array("Q", [0])
        self._parents, self._children = array("I"), array("I")
        self._first_entry, self._word_starts = array("I", [0]), array("I", [0])
        self._words, self._merits = array("I"), array("I")

    def records(self, concepts: Iterable[Concept], merged: Merged) -> Iterator[bytes]:
        encode = msgspec.msgpack.Encoder().encode
        for number, concept in enumerate(concepts):
            if len(concept.id) > NAME_CHARACTERS:
                raise InputError(f"The id {excerpt(concept.id)} is longer than {NAME_CHARACTERS} characters.")
            for local in {parse_id(given)[1] for given in (concept.id, *concept.alt_ids)}:
                self._indexes["ids"].add(local, number)
            if not concept.retired:
                self._add_names(concept)
                self._add_place(number, concept, merged)
            self.digest.update(record := encode(concept))
            self._record_starts.append(self._record_starts[-1] + len(record))
            yield record

    def _add_place(self, number: int, concept: Concept, merged: Merged) -> None:
        for name, known, values in (("types", self.types, concept.types), ("sources", self.sources, concept.sources)):
            known.update(values)
            for value in values:
                self._indexes[name].add(value, number)
        for parent in {merged.parent_number(parent, concept.id) for parent in concept.parents} - {-1, number}:
            self._parents.append(parent)
            self._children.append(number)

    def _add_names(self, concept: Concept) -> None:
        add, look_up = self._indexes["names"].add, self._lexicon.__getitem__
        exact = len(concept.names)
        for place, name in enumerate(concept.searched_names):
            entry = len(self._merits)
            written = WORD.findall(name)
            forms, words = zip(*map(look_up, written), strict=True) if written else ((), ())
            self._words.frombytes(b"".join(words))
            self._word_starts.append(len(self._words))
            self._merits.append(merit(len(written), place, exact, name))
            if place < exact and written:
                add("".join(forms), 4 * entry + (place > 0))
                if turned := uninverted(name):
                    add(name_key(turned), 4 * entry + Standing.UNINVERTED)
        self._first_entry.append(len(self._merits))
        self.name_count += exact

    def write(self, writer: Writer, live: int) -> None:
        writer.add("record_starts", [self._record_starts])
        write_numbers(writer, "first_entry", self._first_entry)
        write_numbers(writer, "entry_concept", np.arange(live, dtype=np.uint32).repeat(np.diff(self._first_entry)))
        write_table(writer, "children", self._parents, self._children, live)
        self._write_words(writer)
        for name in list(self._indexes):
            self._indexes.pop(name).write(writer, name)

    def _write_words(self, writer: Writer) -> None:
        # In alphabetical order, the words with one prefix are neighbours.
        words = sorted(self._lexicon.numbers)
        trie = marisa_trie.Trie(words, num_tries=1)
        writer.add("words", [trie.tobytes()])
        write_numbers(writer, "word_order", array("I", map(trie.key_id, words)))
        place_of = np.argsort([self._lexicon.numbers[word] for word in words]).astype(np.uint32)
        places = place_of[np.asarray(self._words)]
        del self._lexicon, self._words, words

        ranked = np.argsort(self._merits, kind="stable")
        write_numbers(writer, "ranked", ranked)
        write_numbers(writer, "entry_words.starts", self._word_starts)
        write_numbers(writer, "entry_words.values", places)
        ranks = np.argsort(ranked).astype(np.uint32).repeat(np.diff(self._word_starts))
        write_table(writer, "word_ranks", places, ranks, len(trie))
