"""Every vocabulary format. A new one is a module here and a line in `READERS`."""

from collections.abc import Iterable, Iterator
from typing import Protocol

from corpus.archives import unpacked
from corpus.files import Source
from vocabulary.concepts import Concept
from vocabulary.reading import Reading
from vocabulary.sources import ctd, mesh, obo, recompiled, table, umls


class Reader(Protocol):
    def claims(self, source: Source) -> bool: ...

    def read(self, source: Source, reading: Reading) -> Iterator[Concept]: ...


# The first to claim a file reads it.
READERS: list[Reader] = [recompiled, umls, mesh, obo, ctd, table]
_READ_IN_A_FOLDER = {".obo", ".xml", ".csv", ".tsv", ".xlsx", ".vocab", ""}


def read_sources(sources: Iterable[Source], reading: Reading) -> Iterator[Concept]:
    files = [file for source in sources for file in vocabulary_files(source)]
    umls.check_files(files)
    for file in files:
        yield from next(reader for reader in READERS if reader.claims(file)).read(file, reading)


def vocabulary_files(source: Source) -> list[Source]:
    files = unpacked(source)
    if len(files) == 1:
        return files
    if release := umls.files_of_release(files):
        return release
    wanted = [
        file for file in files if file.extension in _READ_IN_A_FOLDER and file.file_name not in {"readme", "license"}
    ]
    if not wanted:
        raise source.error("it holds no RRF, OBO, MeSH XML or table.")
    if others := [file.base_name for file in files if file not in wanted]:
        source.note(f"these files were not read: {', '.join(others[:10])}{', …' * (len(others) > 10)}.")
    return wanted
