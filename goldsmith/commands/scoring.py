"""`goldsmith score`."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import click
import msgspec

from annotate.rendering.analyses import scores, tuning
from annotate.rendering.blocks import Chart, Section
from corpus.documents import Document
from corpus.errors import InputError
from evaluation.comparison import LinedUp, line_up, material_of_files, only_answer
from evaluation.consensus import rule_named
from evaluation.material import Setting, Tags
from evaluation.scoring.results import Scoring
from goldsmith.commands import inputs, outputs
from goldsmith.commands.cleaning import Cleaning, cleaning_options
from goldsmith.commands.vocabulary_options import each_of, vocabulary_options
from recognizers.trained import kind_of, seen_by
from vocabulary.adjustments import Adjustments, check_adjustments, parse_pair
from vocabulary.clusters import clusters_in, usable_clusters
from vocabulary.lookup import Vocabulary


@click.command()
@click.argument("gold_path", metavar="GOLD", type=inputs.EXISTING_PATH)
@click.argument("systems", metavar="SYSTEM...", type=inputs.EXISTING_PATH, nargs=-1, required=True)
@vocabulary_options()
@inputs.label_option
@click.option("--answers", "answers_path", type=inputs.EXISTING_PATH, help="For weak precision and the human ceiling.")
@click.option("--rule", default="half", show_default=True, help="The others' consensus, in the human ceiling.")
@cleaning_options
@click.option("--model", "models", multiple=True, metavar="[SYSTEM=]FILE", help="To tell what it was trained on.")
@click.option("--tune", is_flag=True, help="Also choose settings on train, and score them on dev and test.")
@click.option("--block", multiple=True, metavar="IDS", help="Concepts that tuning may block.")
@click.option("--block-pair", multiple=True, metavar="NAME=ID", help="Links that tuning may block.")
@outputs.json_option
def score(
    gold_path: Path,
    systems: tuple[Path, ...],
    vocabulary: Vocabulary | None,
    label: str | None,
    answers_path: Path | None,
    rule: str,
    cleaning: Cleaning,
    models: tuple[str, ...],
    tune: bool,
    block: tuple[str, ...],
    block_pair: tuple[str, ...],
    as_json: bool,
) -> None:
    """Score recognizers' output against a gold corpus."""
    rule_named(rule)
    blocks = Adjustments(blocked=each_of(block), blocked_pairs=tuple(map(parse_pair, block_pair)))
    if (block or block_pair) and not tune:
        raise InputError("--block and --block-pair are for --tune. To block without tuning, give them to `recognize`.")
    check_adjustments(blocks, vocabulary)
    model_of = _models(models, systems)
    gold = _read_gold(gold_path, label, vocabulary)
    answers = _read_answers(answers_path, gold, label, vocabulary, cleaning) if answers_path else {}
    lined_up = {}
    for name, path in _named(systems).items():
        found = list(_read_unless_labelled_otherwise(path, label, vocabulary))
        seen = seen_by(model_of[path]) if path in model_of else None
        with _blaming(path):
            lined_up[name] = line_up(gold, found, vocabulary, seen)
    _print_notes(lined_up)
    genres = {str(item.meta.get("genre") or ""): blocks for item in gold.values()}
    with _blaming(answers_path or gold_path):
        read = material_of_files(gold, lined_up, answers, vocabulary, Setting(rule=rule.lower(), blocks=genres))
    size = sum(bool(item.annotations) for item in gold.values())
    material = replace(read, items=lambda: iter(inputs.with_progress(read.items(), "Scoring", "items", size)))
    result = scores.ANALYSIS.measure(material, Tags())
    tuned = tuning.ANALYSIS.measure(material, Tags()) if tune else None
    if as_json:
        outputs.print_json(_as_json(result, lined_up) | ({"tuning": tuned} if tuned else {}))
    else:
        # A row for each item is too much for a terminal.
        shown = [section for section in scores.sections(result) if section.title != "By item"]
        outputs.print_sections(map(_without_charts, shown + (tuning.sections(tuned) if tuned else [])))


def _without_charts(section: Section) -> Section:
    return Section(section.title, [block for block in section.blocks if not isinstance(block, Chart)])


def _named(paths: Sequence[Path]) -> dict[str, Path]:
    named: dict[str, Path] = {}
    for number, path in enumerate(paths, 1):
        name = path.name if sum(other.name == path.name for other in paths) == 1 else str(path)
        named[f"{name} ({number})" if name in named else name] = path
    return named


def _models(given: Sequence[str], systems: Sequence[Path]) -> dict[Path, Path]:
    models = {}
    for written in given:
        system = next((path for path in systems if written.startswith((f"{path}=", f"{path.name}="))), None)
        if not system and len(systems) > 1:
            raise InputError(f"Say whose model it is, as in --model {systems[0].name}=FILE.")
        model = Path(written.partition(f"{system.name}=")[2] if system else written)
        if not model.is_file() or not kind_of(model):
            raise InputError(f"{model} is not a model. `goldsmith train` writes one.")
        models[system or systems[0]] = model
    return models


def _read_gold(path: Path, label: str | None, vocabulary: Vocabulary | None) -> dict[str, Document]:
    """Its clusters are added to the vocabulary."""
    gold = {item.id: item for item in inputs.read_input(path, label, is_id=vocabulary.with_id if vocabulary else None)}
    with _blaming(path):
        for item in gold.values():
            only_answer(item)
        if not any(item.annotations for item in gold.values()):
            raise InputError("it holds no annotations to score against.")
    if clusters := list(clusters_in(gold.values())):
        if vocabulary is None:
            raise InputError(f"{path.name}: its clusters need a vocabulary. Name one with --vocab.")
        usable = usable_clusters(clusters, vocabulary)
        vocabulary.add_clusters(usable)
        click.echo(f"Note: {len(usable):,} of the gold's {len(set(clusters)):,} cluster(s) are in use.", err=True)
    return gold


def _print_notes(systems: dict[str, LinedUp]) -> None:
    for name, system in systems.items():
        if system.missing_items:
            click.echo(f"Note: {name} lacks {system.missing_items:,} gold item(s), which count as missed.", err=True)
        if misplaced := system.misplaced_mentions:
            click.echo(f"Warning: {misplaced:,} mention(s) of {name} do not fit the gold's text.", err=True)
        if failed := sum(bool(output.failure) for output in system.outputs.values()):
            click.echo(f"Warning: {name} failed on {failed:,} item(s), which are not scored.", err=True)
        if trained := sum(bool(output.trained_on) for output in system.outputs.values()):
            click.echo(f"Warning: the model of {name} was trained on {trained:,} of these item(s).", err=True)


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


def _as_json(result: Scoring, lined_up: dict[str, LinedUp]) -> dict[str, object]:
    """Each system's levels stand beside its name."""
    systems = [
        {
            "name": run.name,
            "items": result.items,
            "failed_items": run.failed_items,
            **{
                key: getattr(lined_up[run.name], key)
                for key in ("missing_items", "unscored_items", "misplaced_mentions")
            },
            **run.scores,
            "without_clusters": run.without_clusters,
            "training": run.training,
        }
        for run in result.systems
    ]
    rest = msgspec.structs.asdict(result)
    return {"systems": systems} | {key: rest[key] for key in ("levels", "clusters", "differences", "by", "ceiling")}
