"""The options and the reading that the commands share."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any, TypeVar

import click
from msgspec.structs import replace
from tqdm import tqdm

from corpus.documents import Document
from corpus.errors import InputError
from corpus.files import Source
from corpus.formats import AS_FOUND, Reading, read_documents
from vocabulary.compiled import Vocabulary
from vocabulary.loading import load_vocabulary

Command = TypeVar("Command", bound=Callable[..., Any])

EXISTING_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
NEW_FILE = click.Path(dir_okay=False, path_type=Path)

input_argument = click.argument("path", metavar="INPUT", type=EXISTING_FILE)
label_option = click.option("--label", metavar="L", help="Keep only the mentions with this label.")
no_clean_option = click.option("--no-clean", is_flag=True, help="Take listed concepts exactly as they were typed.")
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON instead of tables.")


def vocabulary_options(*, required: bool = False) -> Callable[[Command], Command]:
    vocab = click.option("--vocab", type=EXISTING_FILE, required=required, help="A compiled vocabulary, or a table.")
    types = click.option(
        "--types", metavar="T", multiple=True, help="Use only concepts of these types, such as 'C*,F03'."
    )
    return lambda command: vocab(types(command))


def open_vocabulary(path: Path, types: Iterable[str]) -> Vocabulary:
    source = Source(path)
    vocabulary = load_vocabulary(source, [kind.strip() for joined in types for kind in joined.split(",")])
    print_notes(source)
    return vocabulary


def optional_vocabulary(path: Path | None, types: tuple[str, ...]) -> Vocabulary | None:
    if types and not path:
        raise InputError("--types narrows a vocabulary. Name one with --vocab.")
    return open_vocabulary(path, types) if path else None


def print_notes(source: Source) -> None:
    for note in source.all_notes():
        click.echo(f"Note: {note}", err=True)


def read_input(path: Path, label: str | None = None, reading: Reading = AS_FOUND) -> Iterator[Document]:
    """Stream a file's documents, with progress once it takes a while, and print the notes at the end."""
    source = Source(path)
    documents = tqdm(read_documents(source, reading), path.name, unit=" items", delay=1, mininterval=0.5, leave=False)
    yield from _with_label(documents, label, source) if label else documents
    print_notes(source)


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
