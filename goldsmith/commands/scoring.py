"""`goldsmith score`."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click

from annotate.rendering.figures import interval, percent
from corpus.documents import Document
from corpus.errors import InputError
from evaluation.comparison import Comparison, compare, only_answer
from evaluation.scores import RATIOS
from goldsmith.commands import inputs, outputs
from goldsmith.commands.cleaning import Cleaning, cleaning_options
from goldsmith.commands.vocabulary_options import vocabulary_options
from vocabulary.clusters import clusters_in, usable_clusters
from vocabulary.lookup import Vocabulary


@click.command()
@click.argument("gold_path", metavar="GOLD", type=inputs.EXISTING_PATH)
@click.argument("systems", metavar="SYSTEM...", type=inputs.EXISTING_PATH, nargs=-1, required=True)
@vocabulary_options()
@inputs.label_option
@click.option("--answers", "answers_path", type=inputs.EXISTING_PATH, help="The annotators' own, for weak precision.")
@cleaning_options
@outputs.json_option
def score(
    gold_path: Path,
    systems: tuple[Path, ...],
    vocabulary: Vocabulary | None,
    label: str | None,
    answers_path: Path | None,
    cleaning: Cleaning,
    as_json: bool,
) -> None:
    """Score recognizers' output against a gold corpus."""
    gold = {
        item.id: item for item in inputs.read_input(gold_path, label, is_id=vocabulary.with_id if vocabulary else None)
    }
    with _blaming(gold_path):
        for item in gold.values():
            only_answer(item)
        if not any(item.annotations for item in gold.values()):
            raise InputError("it holds no annotations to score against.")
    if clusters := list(clusters_in(gold.values())):
        if vocabulary is None:
            raise InputError(f"{gold_path.name}: its clusters need a vocabulary. Name one with --vocab.")
        usable = usable_clusters(clusters, vocabulary)
        vocabulary.add_clusters(usable)
        click.echo(f"Note: {len(usable):,} of the gold's {len(set(clusters)):,} cluster(s) are in use.", err=True)
    answers = _read_answers(answers_path, gold, label, vocabulary, cleaning) if answers_path else None
    comparisons = []
    for path in systems:
        found = list(_read_unless_labelled_otherwise(path, label, vocabulary))
        with _blaming(path):
            comparisons.append((path.name, compare(gold, found, answers, vocabulary)))
    for name, comparison in comparisons:
        if comparison.missing_items:
            click.echo(
                f"Note: {name} lacks {comparison.missing_items:,} gold item(s), which count as missed.", err=True
            )
        if misplaced := comparison.misplaced_mentions:
            click.echo(f"Warning: {misplaced:,} mention(s) of {name} do not fit the gold's text.", err=True)
        if comparison.failed_items:
            click.echo(
                f"Warning: {name} failed on {comparison.failed_items:,} item(s), which are not scored.", err=True
            )
    if as_json:
        outputs.print_json({"systems": [_as_json(name, comparison) for name, comparison in comparisons]})
    else:
        for name, comparison in comparisons:
            _print_comparison(name, comparison)


@contextmanager
def _blaming(path: Path) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{path.name}: {error}") from None


def _read_unless_labelled_otherwise(path: Path, label: str | None, vocabulary: Vocabulary | None) -> Iterator[Document]:
    # A dictionary gives no labels, so an unlabelled mention stays.
    for document in inputs.read_input(path, is_id=vocabulary.with_id if vocabulary else None):
        yield inputs.keep_labels(document, {label.casefold(), ""}) if label else document


def _read_answers(
    path: Path, gold: dict[str, Document], label: str | None, vocabulary: Vocabulary | None, cleaning: Cleaning
) -> dict[str, Document]:
    given = (
        item
        for item in _read_unless_labelled_otherwise(path, label, vocabulary)
        if item.id in gold and item.annotations
    )
    answers = {item.id: item for item in cleaning.of(given, vocabulary)}
    if not answers:
        raise InputError(f"{path.name}: it holds no answer to any gold item.")
    return answers


def _as_json(name: str, comparison: Comparison) -> dict[str, object]:
    counts = {
        key: getattr(comparison, key)
        for key in ("items", "missing_items", "unscored_items", "failed_items", "misplaced_mentions")
    }
    return {"name": name, **counts, **comparison.scores}


def _print_comparison(name: str, comparison: Comparison) -> None:
    failed = f", without {comparison.failed_items:,} on which it failed" if comparison.failed_items else ""
    click.echo(f"{name}: {comparison.items:,} item(s){failed}\n")
    defined = {level: result for level, result in comparison.scores.items() if not result.undefined}
    headings = ("Recall", "Precision", "Weak precision")
    pooled: list[tuple[str, ...]] = [("Pooled", *headings, "F1", "Gold", "Found")]
    means: list[tuple[str, ...]] = [("Mean (95% interval, n)", *headings)]
    for level, result in defined.items():
        ratios = (percent(getattr(result, ratio)) for ratio in (*RATIOS, "f1"))
        pooled.append((level, *ratios, f"{result.counts.gold:,}", f"{result.counts.found:,}"))
        estimates = (result.mean[ratio] for ratio in RATIOS)
        means.append((level, *(f"{percent(e.value)} ({interval(e)}, {e.n:,})" if e.n else "–" for e in estimates)))
    outputs.print_table(pooled)
    outputs.print_table(means)
    for level, result in comparison.scores.items():
        if result.undefined:
            click.echo(f"  {level}: undefined. {result.undefined}")
