"""Plain text, one item a line."""

from collections.abc import Iterator

from corpus.documents import Document
from corpus.files import Source
from corpus.formats.checks import Record


def claims(source: Source, opening: list[str]) -> bool:
    # Markup read line by line would give items that look fine to a program and are nonsense.
    if source.extension in {".xml", ".json", ".html", ".ris", ".nbib"} or opening[0].startswith(("<?xml", "PMID- ")):
        raise source.error(
            "Goldsmith reads plain lines, CSV, TSV, XLSX, PubTator and JSON Lines. This is none of them."
        )
    return True


def read(source: Source) -> Iterator[Record]:
    for number, line in enumerate(source.lines(), 1):
        if text := line.strip():
            yield number, Document("", text)
