"""The compiled file: a magic line, a JSON header, and sections that are used where they lie.

concepts, concept_starts   a MessagePack record for each concept, and where each begins
names, ids                 MARISA tries of name keys and of ids without their source
*_starts, *_concepts       for each key of a trie, its range of concept numbers, best first
"""

import mmap
from pathlib import Path
from typing import IO

import msgspec

from corpus.errors import InputError

MAGIC = b"GOLDSMITH VOCABULARY\n"
# Raise this when the sections change, or when `corpus.words.name_key` does: the keys are stored.
FORMAT_VERSION = 1
_ALIGNMENT = 8


class Header(msgspec.Struct, frozen=True):
    version: int
    digest: str = ""
    concepts: int = 0
    names: int = 0
    most_words: int = 0
    types: list[str] = []
    sizes: dict[str, int] = {}


def write_layout(file: IO[bytes], header: Header, sections: dict[str, bytes]) -> None:
    sized = msgspec.structs.replace(header, sizes={name: len(data) for name, data in sections.items()})
    for data in (MAGIC + msgspec.json.encode(sized) + b"\n", *sections.values()):
        file.write(data)
        file.write(bytes(-len(data) % _ALIGNMENT))


def is_compiled(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(len(MAGIC)) == MAGIC


def map_layout(path: Path) -> tuple[Header, dict[str, memoryview]]:
    damaged = InputError(f"{path.name}: the compiled vocabulary is damaged or cut short. Build it again.")
    with path.open("rb") as file:
        try:
            file.seek(len(MAGIC))
            header = msgspec.json.decode(file.readline(), type=Header)
        except msgspec.DecodeError:
            raise damaged from None
        if header.version != FORMAT_VERSION:
            raise InputError(f"{path.name}: another version of Goldsmith compiled this vocabulary. Build it again.")
        position = file.tell()
        content = memoryview(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))
    sections = {}
    for name, size in header.sizes.items():
        position += -position % _ALIGNMENT
        sections[name] = content[position : position + size]
        position += size
    if position > len(content) or not sections:
        raise damaged
    return header, sections
