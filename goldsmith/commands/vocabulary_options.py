"""`--vocab`, and the options that go wherever it does."""

from collections.abc import Callable, Iterable
from functools import wraps
from pathlib import Path
from typing import Any

import click

from corpus.errors import InputError
from corpus.files import Notes
from goldsmith.commands.inputs import EXISTING_FILE, EXISTING_PATH, print_notes, with_progress
from vocabulary.concepts import Concept
from vocabulary.loading import open_vocabulary
from vocabulary.lookup import Vocabulary
from vocabulary.subsets import WHOLE, Subset

_Command = Callable[..., None]
_NARROWING = [
    click.option(
        "--types", metavar="T", multiple=True, help="Only these types or groups: 'C*,F03', 'Disorders,-Finding'."
    ),
    click.option("--sources", metavar="S", multiple=True, help="Only the concepts of these sources: 'MSH,NCI'."),
    click.option("--branch", metavar="ID", multiple=True, help="Only this concept and those below it."),
    click.option("--overlay", type=EXISTING_FILE, help="A table of local concepts, synonyms and clusters."),
]


def each_of(values: Iterable[str]) -> tuple[str, ...]:
    return tuple(filter(None, (value.strip() for joined in values for value in joined.split(","))))


def show_progress(concepts: Iterable[Concept], total: int | None) -> Iterable[Concept]:
    return with_progress(concepts, "Indexing" if total else "Reading", "concepts" if total else "records", total)


def vocabulary_options(*, required: bool = False, as_argument: bool = False) -> Callable[[_Command], _Command]:
    """The command is given the opened `vocabulary`, or None."""
    if as_argument:
        vocab = click.argument("vocab", type=EXISTING_PATH)
    else:
        vocab = click.option(
            "--vocab", type=EXISTING_PATH, required=required, help="A compiled vocabulary, or a source."
        )

    def decorate(command: _Command) -> _Command:
        @wraps(command)
        def opened(vocab: Path | None, overlay: Path | None, **given: Any) -> None:
            subset = Subset(given.pop("types"), each_of(given.pop("sources")), each_of(given.pop("branch")))
            if not vocab and (subset or overlay):
                raise InputError(
                    "--types, --sources, --branch and --overlay change a vocabulary. Name one with --vocab."
                )
            command(vocabulary=open_with_notes(vocab, subset, overlay) if vocab else None, **given)

        decorated: _Command = opened
        for option in reversed([vocab, *_NARROWING]):
            decorated = option(decorated)
        return decorated

    return decorate


def open_with_notes(path: Path, subset: Subset = WHOLE, overlay: Path | None = None) -> Vocabulary:
    vocabulary = open_vocabulary(path, subset, overlay, notes=(notes := Notes()), watch=show_progress)
    print_notes(notes)
    return vocabulary
