"""Commands that read a corpus and write one."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import click

from corpus.documents import Document
from corpus.errors import InputError
from evaluation.consensus import consensus_of, rule_named
from goldsmith.commands import inputs, outputs
from goldsmith.commands.cleaning import Cleaning, cleaning_options
from goldsmith.commands.vocabulary_options import vocabulary_options
from vocabulary.lookup import Vocabulary


@click.command()
@inputs.input_argument
@outputs.corpus_options
@click.option("--rule", default="half", show_default=True, metavar="half|majority|all|K", help="The votes needed.")
@vocabulary_options()
@cleaning_options
@inputs.label_option
def consensus(
    path: Path,
    out: Path,
    to: str | None,
    rule: str,
    vocabulary: Vocabulary | None,
    cleaning: Cleaning,
    label: str | None,
) -> None:
    """Keep the mentions that enough annotators gave."""
    passes = rule_named(rule)

    def agreed() -> Iterator[Document]:
        voters: Counter[int] = Counter()
        typed = inputs.read_input(path, label, is_id=vocabulary.with_id if vocabulary else None)
        for document in cleaning.of(typed, vocabulary):
            voters[len(document.annotations)] += 1
            yield consensus_of(document, passes, vocabulary)
        if not any(voters):
            raise InputError(f"{path.name}: it holds no answers, so there is no consensus to form.")
        if short := sum(items for count, items in voters.items() if count and not passes.passes(count, count)):
            click.echo(f"Note: {short:,} item(s) have too few annotators for anything to pass this rule.", err=True)
        if voters[1]:
            click.echo(f"Note: {voters[1]:,} item(s) had only one annotator.", err=True)

    outputs.write_corpus(agreed(), out, to)
