"""A compiled vocabulary as a source: to merge it with others, or because an upload's indexes cannot be trusted."""

from collections.abc import Iterator
from pathlib import Path

import msgspec

from corpus.files import Source
from vocabulary.compiled.file import CompiledFile
from vocabulary.compiled.layout import MAGIC, damaged, map_file
from vocabulary.concepts import Concept
from vocabulary.reading import Reading


def claims(source: Source) -> bool:
    return source.start.startswith(MAGIC)


def read(source: Source, reading: Reading) -> Iterator[Concept]:
    if not isinstance(source.path, Path):
        raise source.error("a compiled vocabulary must be given as it is, not within a zip.")
    compiled = CompiledFile(map_file(source.path), source.name)
    reading.type_names.update(compiled.header.types)
    for origin in compiled.header.origins:
        reading.credit(origin)
    try:
        yield from map(compiled.concept, range(compiled.size))
    except (msgspec.DecodeError, KeyError, TypeError, UnicodeError):
        raise damaged(source.name) from None
