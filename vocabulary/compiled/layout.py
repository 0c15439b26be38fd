"""A magic line, sections that are used where they lie, a JSON header, and the header's length.

    records, record_starts     a MessagePack record for each concept, and where each begins
    first_entry, entry_concept each searched name is an entry, numbered in the order of the concepts
    names                      name key → entry · 4 + its `Standing`
    ids                        id without its source → concept
    types, sources             → concept
    children                   concept → concept
    words, word_order          the searched words, and their keys in alphabetical order
    word_ranks                 a word's place in that order → the ranks of its entries
    ranked, entry_words        rank → entry, and entry → the places of its words

An arrow is a table: `NAME.values` grouped by `NAME.starts`, and for text keys the MARISA trie `NAME.keys`.
"""

import mmap
from collections.abc import Iterable
from enum import IntEnum
from pathlib import Path
from typing import IO, Any

import msgspec

from corpus.errors import InputError
from vocabulary.concepts import Origin

MAGIC = b"GOLDSMITH VOCABULARY\n\0\0\0"
# Raise this when the sections change, or the word forms of `corpus.words` do: the keys are stored.
FORMAT_VERSION = 2
_ALIGNMENT = 8


class Standing(IntEnum):
    PREFERRED = 0
    SYNONYM = 1
    # "Breast Cancer", which we derive from "Cancer, Breast".
    UNINVERTED = 2


class Header(msgspec.Struct, frozen=True):
    version: int
    digest: str = ""
    concepts: int = 0
    retired: int = 0
    names: int = 0
    # Each type's name, or "" where it has only its code.
    types: dict[str, str] = {}
    sources: list[str] = []
    origins: list[Origin] = []
    # Each section's start and end.
    sections: dict[str, tuple[int, int]] = {}


class Writer:
    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self._sections: dict[str, tuple[int, int]] = {}
        file.write(MAGIC)

    def add(self, name: str, chunks: Iterable[Any]) -> None:
        start = self._file.tell()
        self._file.writelines(chunks)
        self._sections[name] = (start, self._file.tell())
        self._file.write(bytes(-self._file.tell() % _ALIGNMENT))

    def finish(self, header: Header) -> Header:
        header = msgspec.structs.replace(header, sections=self._sections)
        encoded = msgspec.json.encode(header)
        self._file.write(encoded + len(encoded).to_bytes(8, "little"))
        return header


def damaged(name: str) -> InputError:
    return InputError(f"{name}: the compiled vocabulary is damaged or cut short. Build it again.")


def map_file(path: Path) -> memoryview:
    with path.open("rb") as file:
        return memoryview(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))


def read_header(content: memoryview, name: str) -> Header:
    length = int.from_bytes(content[-8:], "little")
    if content[: len(MAGIC)] != MAGIC or length > len(content):
        raise damaged(name)
    try:
        header = msgspec.json.decode(content[-8 - length : -8], type=Header)
    except (msgspec.DecodeError, UnicodeError):
        raise damaged(name) from None
    if header.version != FORMAT_VERSION:
        raise InputError(f"{name}: another version of Goldsmith compiled this vocabulary. Build it again.")
    return header
