"""`goldsmith agree`."""

from pathlib import Path

import click

from annotate.rendering.figures import interval, percent
from evaluation.agreement import Agreement, measure_agreement
from goldsmith.commands import inputs, outputs
from goldsmith.commands.cleaning import Cleaning, cleaning_options
from goldsmith.commands.vocabulary_options import vocabulary_options
from vocabulary.lookup import Vocabulary

_PAIRS_SHOWN = 28


@click.command()
@inputs.input_argument
@vocabulary_options()
@cleaning_options
@inputs.label_option
@outputs.json_option
def agree(path: Path, vocabulary: Vocabulary | None, cleaning: Cleaning, label: str | None, as_json: bool) -> None:
    """Measure how far the annotators agree."""
    documents = inputs.read_input(path, label, is_id=vocabulary.with_id if vocabulary else None)
    levels = measure_agreement(cleaning.of(documents, vocabulary), vocabulary)
    if as_json:
        outputs.print_json(levels)
    else:
        for level, agreement in levels.items():
            _print_agreement(level, agreement)


def _print_agreement(level: str, agreement: Agreement) -> None:
    if agreement.undefined:
        click.echo(f"{level}: undefined. {agreement.undefined}")
        return
    pairs = [pair for pair in agreement.pairs if pair.f1 is not None]
    mean = agreement.pairwise_f1
    click.echo(
        f"{level}: mean pairwise F1 {percent(mean.value)} (95% interval {interval(mean)}), "
        f"{len(pairs):,} pair(s), {mean.n:,} document(s)"
    )
    if len(pairs) <= _PAIRS_SHOWN:
        rows = [
            (
                " and ".join(pair.annotators),
                percent(pair.f1),
                f"{pair.matches:,}",
                f"{pair.mentions:,}",
                f"{pair.items:,}",
            )
            for pair in pairs
        ]
        outputs.print_table([("Pair", "F1", "Matches", "Mentions", "Items"), *rows])
