"""The options and the reading that the commands share."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TypeVar

import click
from msgspec.structs import replace
from tqdm import tqdm

from corpus.documents import Document
from corpus.files import Notes, Source
from corpus.formats.reading import AS_FOUND, Reading, read_documents
from corpus.identifiers import IdCheck

T = TypeVar("T")

EXISTING_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
EXISTING_PATH = click.Path(exists=True, path_type=Path)
NEW_FILE = click.Path(dir_okay=False, path_type=Path)

input_argument = click.argument("path", metavar="INPUT", type=EXISTING_PATH)
label_option = click.option("--label", metavar="L", help="Keep only the mentions with this label.")


def print_notes(notes: Notes) -> None:
    for note in notes:
        click.echo(f"Note: {note}", err=True)


def with_progress(things: Iterable[T], title: str, unit: str, total: int | None = None) -> Iterable[T]:
    """Progress appears on standard error once the work has taken a second."""
    return tqdm(things, title, total, unit=f" {unit}", delay=1, mininterval=0.5, leave=False)


def read_input(
    path: Path, label: str | None = None, reading: Reading = AS_FOUND, *, is_id: IdCheck | None = None
) -> Iterator[Document]:
    """Stream a file's documents, with progress once it takes a while, and print the notes at the end."""
    source = Source(path)
    documents = with_progress(read_documents(source, reading, is_id=is_id), path.name, "items")
    yield from _with_label(documents, label, source) if label else documents
    print_notes(source.notes)


def _with_label(documents: Iterable[Document], label: str, source: Source) -> Iterator[Document]:
    seen: set[str] = set()
    for document in documents:
        seen.update(mention.label for answer in document.annotations.values() for mention in answer)
        yield keep_labels(document, {label.casefold()})
    if label.casefold() not in {other.casefold() for other in seen}:
        labels = ", ".join(sorted(seen - {""})) or "none"
        raise source.error(f"no mention has the label {label!r}. Its labels are: {labels}.")


def keep_labels(document: Document, labels: set[str]) -> Document:
    answers = document.annotations.items()
    kept = {name: [mention for mention in answer if mention.label.casefold() in labels] for name, answer in answers}
    return replace(document, annotations=kept)
