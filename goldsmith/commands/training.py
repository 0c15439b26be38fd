"""`goldsmith train`."""

from pathlib import Path
from typing import Any

import click
from tqdm import tqdm

from corpus.errors import InputError
from corpus.files import Source, replacing
from goldsmith.commands import inputs, outputs
from goldsmith.commands.vocabulary_options import open_with_notes, vocabulary_options
from recognizers.priority.reports import PUBLISHED, Report
from recognizers.priority.review import read_review, write_review
from vocabulary.lookup import Vocabulary


class _Bars:
    """One bar at a time on standard error, each once its work has taken a second."""

    def __init__(self) -> None:
        self.bar: tqdm[Any] = tqdm(disable=True)

    def expect(self, total: int | None, unit: str) -> None:
        self.bar.close()
        self.bar = tqdm(total=total, unit=f" {unit}", delay=1, mininterval=0.5, leave=False)

    def advance(self, steps: int = 1) -> None:
        self.bar.update(steps)


@click.group()
def train() -> None:
    """Make a model for `recognize --with`."""


@train.command()
@vocabulary_options(required=True)
@click.option(
    "--negatives", type=inputs.EXISTING_PATH, help="A wider vocabulary. Its other concepts are outside the class."
)
@click.option("--corpus", type=inputs.EXISTING_PATH, multiple=True, help="Texts to mine, and any mentions in them.")
@inputs.label_option
@click.option("--review", type=inputs.NEW_FILE, help="Also write the most frequent names as CSV, for you to mark.")
@click.option("--reviewed", type=inputs.EXISTING_FILE, help="That table, with an x beside each name to drop.")
@outputs.out_option("The model.")
@outputs.json_option
def priority(
    vocabulary: Vocabulary,
    negatives: Path | None,
    corpus: tuple[Path, ...],
    label: str | None,
    review: Path | None,
    reviewed: Path | None,
    out: Path,
    as_json: bool,
) -> None:
    """Train the Priority Model to tell the vocabulary's names from others.

    The others are those of --negatives, or else those that a subset such as --types leaves out, or else the remaining
    phrases of --corpus.
    """
    from recognizers.priority.training import train

    if label and not corpus:
        raise InputError("--label chooses among the mentions of a corpus. Name one with --corpus.")
    if review:
        outputs.check_further_output(review, "review")
    verdicts = {}
    if reviewed:
        verdicts = read_review(source := Source(reviewed))
        inputs.print_notes(source.notes)
    model = train(
        vocabulary,
        negatives=open_with_notes(negatives) if negatives else None,
        corpora=[(path.name, inputs.read_input(path, label)) for path in corpus],
        label=label or "",
        verdicts=verdicts,
        progress=(bars := _Bars()),
    )
    bars.bar.close()
    model.save(out)
    if review:
        with replacing(review) as file:
            file.write(write_review(model.report.frequent))
    if as_json:
        outputs.print_json(model.report)
    else:
        _print_report(model.report)
    click.echo(f"Wrote the model to {out}.", err=True)


def _print_report(report: Report) -> None:
    click.echo(f"Trained on {report.names:,} names of the class and {report.other_names:,} from {report.negatives}.")
    if report.repeated_phrases or report.pairs:
        click.echo(f"Mined {report.repeated_phrases:,} repeated phrases and {report.pairs:,} pairs of words.")
    if report.learned_names:
        click.echo(f"{report.learned_names:,} of the class's names are mentions of the corpus.")
    dropped = sum(name.dropped for name in report.frequent)
    doubtful = sum(bool(name.doubts) and not name.dropped for name in report.frequent)
    click.echo(f"Of the frequent names, {dropped:,} are dropped and {doubtful:,} more are in doubt (see --review).\n")
    rows = {"By name": report.by_name, "By concept": report.by_concept, "The 2009 paper, by name": PUBLISHED}
    outputs.print_table(
        [
            ["Three folds", "Average precision", "Break-even"],
            *([title, f"{row.average_precision:.1%}", f"{row.break_even:.1%}"] for title, row in rows.items()),
        ]
    )
