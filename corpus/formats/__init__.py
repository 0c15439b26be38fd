"""Every file format, by name. A new format is a module here and a line in these tables."""

import gzip
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import Protocol

import msgspec

from corpus.documents import Document
from corpus.errors import InputError, choose
from corpus.files import Source, replacing
from corpus.formats import jsonl, lines, pubtator, table
from corpus.formats.checks import Record, checked
from corpus.formats.parts import Part, only_part


class Reader(Protocol):
    def claims(self, source: Source, opening: list[str]) -> bool:
        """Whether a file that opens with these lines is in this format."""

    def read(self, source: Source) -> Iterator[Record]: ...


# A writer counts, by kind, what its format cannot hold.
Writer = Callable[[Iterable[Document], Counter[str]], Iterator[bytes]]

# The first to claim a file reads it.
READERS: dict[str, Reader] = {"JSON Lines": jsonl, "PubTator": pubtator, "table": table, "plain lines": lines}
WRITERS: dict[str, Writer] = {
    "jsonl": jsonl.write,
    "csv": table.write,
    "tsv": partial(table.write, separator="\t"),
    "pubtator": pubtator.write,
}


class Reading(msgspec.Struct, frozen=True):
    """A user's choices about how to read a file."""

    part: Part = Part.BOTH
    columns: table.Columns = {}
    # Whether the first row is a header although none of its names is known.
    has_header: bool = False


AS_FOUND = Reading()


def detect_format(source: Source) -> str:
    if source.is_workbook:
        return "table"
    opening = source.opening()
    return next(name for name, reader in READERS.items() if reader.claims(source, opening))


def read_documents(source: Source, reading: Reading = AS_FOUND, *, first_number: int = 1) -> Iterator[Document]:
    """Stream a file's documents. One without an id is numbered by its place, from `first_number`."""
    reader = READERS[detect_format(source)]
    if reader is table:
        records = table.read(source, reading.columns, has_header=reading.has_header)
    else:
        records = reader.read(source)
    numbered = (
        (line, document if document.id else msgspec.structs.replace(document, id=str(number)))
        for number, (line, document) in enumerate(records, first_number)
    )
    documents = checked(numbered, source)
    return documents if reading.part is Part.BOTH else only_part(documents, reading.part, source)


def writer_for(path: Path, name: str | None = None) -> Writer:
    if name:
        return choose(WRITERS, name, "output format")
    suffixes = [suffix[1:] for suffix in Path(path.name.lower().removesuffix(".gz")).suffixes]
    # PubTator files are plain text, and often end in ".pubtator.txt" or just ".txt".
    extension = "pubtator" if suffixes[-1:] == ["txt"] else "".join(suffixes[-1:])
    if extension not in WRITERS:
        raise InputError(f"{path.name}: end the name in one of .{', .'.join(WRITERS)}, or name the format with --to.")
    return WRITERS[extension]


def write_documents(documents: Iterable[Document], path: Path, to: str | None = None) -> Counter[str]:
    """Write the whole file or none of it. Return what the format could not hold, counted by kind."""
    left_out: Counter[str] = Counter()
    chunks = writer_for(path, to)(documents, left_out)
    with replacing(path) as file:
        if path.suffix.lower() == ".gz":
            with gzip.GzipFile("", "wb", 6, file, mtime=0) as packed:
                packed.writelines(chunks)
        else:
            file.writelines(chunks)
    return +left_out
