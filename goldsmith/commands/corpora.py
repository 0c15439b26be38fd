"""Commands that read a corpus and write one."""

from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

import click
from msgspec.structs import replace

from corpus.documents import Document
from corpus.errors import InputError
from corpus.formats import WRITERS, Reading, write_documents
from corpus.formats.checks import WITHOUT_A_SPAN
from corpus.formats.parts import Part
from corpus.formats.table import FIELDS
from evaluation.cleaning import cleaned
from evaluation.consensus import consensus_of, rule_named
from goldsmith.commands import inputs, outputs
from goldsmith.commands.vocabulary_options import vocabulary_options
from recognizers import RECOGNIZERS, make_recognizer
from vocabulary.lookup import Vocabulary

_out_option = outputs.out_option("Its extension gives the format.")
_to_option = click.option("--to", metavar="|".join(WRITERS), help="The output format, whatever the extension.")


def _write(documents: Iterable[Document], out: Path, to: str | None) -> None:
    counts: Counter[str] = Counter()

    def counted() -> Iterator[Document]:
        for document in documents:
            counts["items"] += 1
            counts["mentions"] += sum(map(len, document.annotations.values()))
            yield document

    left_out = write_documents(counted(), out, to)
    counts["mentions"] -= left_out[WITHOUT_A_SPAN]
    for kind, count in left_out.items():
        click.echo(f"Note: this format cannot hold {kind}: {count:,} left out.", err=True)
    click.echo(f"Wrote {counts['items']:,} item(s) and {counts['mentions']:,} mention(s) to {out}.", err=True)


def _chosen_columns(choices: Iterable[str]) -> dict[str, str]:
    pairs = [choice.partition("=") for choice in choices]
    if any(field not in FIELDS or not sign for field, sign, _ in pairs):
        raise InputError(f"--column takes FIELD=COLUMN, where FIELD is one of: {', '.join(FIELDS)}.")
    return {field: column for field, _, column in pairs}


@click.command()
@inputs.input_argument
@_out_option
@_to_option
@inputs.label_option
@click.option("--part", type=click.Choice([*map(str, Part)]), default="both", help="Of a title with an abstract.")
@click.option("--column", multiple=True, metavar="FIELD=COLUMN", help="Of a table, such as text=Abstract or id=1.")
def convert(path: Path, out: Path, to: str | None, label: str | None, part: str, column: tuple[str, ...]) -> None:
    """Write a corpus in another format."""
    _write(inputs.read_input(path, label, Reading(Part(part), _chosen_columns(column))), out, to)


@click.command()
@inputs.input_argument
@_out_option
@_to_option
@click.option("--rule", default="half", show_default=True, metavar="half|majority|all|K", help="The votes needed.")
@vocabulary_options()
@inputs.no_clean_option
@inputs.label_option
def consensus(
    path: Path,
    out: Path,
    to: str | None,
    rule: str,
    vocabulary: Vocabulary | None,
    no_clean: bool,
    label: str | None,
) -> None:
    """Keep the mentions that enough annotators gave."""
    passes = rule_named(rule)

    def agreed() -> Iterator[Document]:
        voters: Counter[int] = Counter()
        for document in inputs.read_input(path, label):
            voters[len(document.annotations)] += 1
            yield consensus_of(document if no_clean else cleaned(document, vocabulary), passes, vocabulary)
        if not any(voters):
            raise InputError(f"{path.name}: it holds no answers, so there is no consensus to form.")
        if short := sum(items for count, items in voters.items() if count and not passes(count, count)):
            click.echo(f"Note: {short:,} item(s) have too few annotators for anything to pass this rule.", err=True)
        if voters[1]:
            click.echo(f"Note: {voters[1]:,} item(s) had only one annotator.", err=True)

    _write(agreed(), out, to)


@click.command()
@inputs.input_argument
@click.option("--with", "name", required=True, metavar="|".join(RECOGNIZERS), help="The recognizer.")
@vocabulary_options(required=True)
@_out_option
@_to_option
def recognize(path: Path, name: str, vocabulary: Vocabulary, out: Path, to: str | None) -> None:
    """Find a vocabulary's concepts in each item."""
    recognizer = make_recognizer(name, vocabulary)
    documents = inputs.read_input(path)
    _write((replace(item, annotations={name: recognizer.recognize(item.text)}) for item in documents), out, to)
