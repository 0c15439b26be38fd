"""`goldsmith score`."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

import click
import msgspec

from annotate.rendering.analyses import failures, people, scores, tuning
from annotate.rendering.analyses.analysis import Analysis
from annotate.rendering.blocks import Chart, Section
from corpus.documents import Document
from corpus.errors import InputError
from corpus.formats.reading import AS_FOUND, Reading
from corpus.formats.trace_lines import with_traces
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
@click.option("--failures", "sorts_failures", is_flag=True, help="Also sort the misses and the false positives.")
@click.option("--traces", multiple=True, metavar="[SYSTEM=]FILE", help="For --failures, from `recognize --traces`.")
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
    sorts_failures: bool,
    traces: tuple[str, ...],
    as_json: bool,
) -> None:
    """Score recognizers' output against a gold corpus."""
    rule_named(rule)
    blocks = Adjustments(blocked=each_of(block), blocked_pairs=tuple(map(parse_pair, block_pair)))
    if (block or block_pair) and not tune:
        raise InputError("--block and --block-pair are for --tune. To block without tuning, give them to `recognize`.")
    check_adjustments(blocks, vocabulary)
    if traces and not sorts_failures:
        raise InputError("--traces is for --failures.")
    model_of, traces_of = _of_systems("model", models, systems), _of_systems("traces", traces, systems)
    for model in (model for model in model_of.values() if not kind_of(model)):
        raise InputError(f"{model} is not a model. `goldsmith train` writes one.")
    gold = _read_gold(gold_path, label, vocabulary)
    answers = _read_answers(answers_path, gold, label, vocabulary, cleaning) if answers_path else {}
    lined_up = {}
    for name, path in _named(systems).items():
        found = list(_read_unless_labelled_otherwise(path, label, vocabulary, Reading(with_traces=sorts_failures)))
        if path in traces_of:
            found = with_traces(found, traces_of[path])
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
    wanted: dict[str, tuple[Analysis[Any], bool]] = {
        "tuning": (tuning.ANALYSIS, tune),
        "failures": (failures.ANALYSIS, sorts_failures),
        "people": (people.ANALYSIS, sorts_failures),
    }
    more = {name: analysis.measure(material, Tags()) for name, (analysis, is_wanted) in wanted.items() if is_wanted}
    if as_json:
        outputs.print_json(_as_json(result, lined_up) | more)
    else:
        # A row for each item is too much for a terminal.
        shown = [section for section in scores.sections(result) if section.title != "By item"]
        shown += [section for name, figures in more.items() for section in wanted[name][0].sections(figures)]
        outputs.print_sections(map(_without_charts, shown))


def _without_charts(section: Section) -> Section:
    return Section(section.title, [block for block in section.blocks if not isinstance(block, Chart)])


def _named(paths: Sequence[Path]) -> dict[str, Path]:
    named: dict[str, Path] = {}
    for number, path in enumerate(paths, 1):
        name = path.name if sum(other.name == path.name for other in paths) == 1 else str(path)
        named[f"{name} ({number})" if name in named else name] = path
    return named


def _of_systems(option: str, given: Sequence[str], systems: Sequence[Path]) -> dict[Path, Path]:
    """For each system, the file that an option names as SYSTEM=FILE."""
    files = {}
    for written in given:
        system = next((path for path in systems if written.startswith((f"{path}=", f"{path.name}="))), None)
        if not system and len(systems) > 1:
            raise InputError(f"Say whose it is, as in --{option} {systems[0].name}=FILE.")
        file = Path(written.partition(f"{system.name}=")[2] if system else written)
        if not file.is_file():
            raise InputError(f"--{option}: there is no file {file}.")
        files[system or systems[0]] = file
    return files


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


def _read_unless_labelled_otherwise(
    path: Path, label: str | None, vocabulary: Vocabulary | None, reading: Reading = AS_FOUND
) -> Iterator[Document]:
    # A dictionary gives no labels, so an unlabelled mention stays.
    for document in inputs.read_input(path, None, reading, is_id=vocabulary.with_id if vocabulary else None):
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
