"""`goldsmith recognize`."""

import warnings
from collections.abc import Callable, Iterable, Iterator
from itertools import tee
from pathlib import Path
from typing import Any

import click
from msgspec.structs import replace

from corpus.documents import FAILURE, Document, without_meta
from corpus.errors import InputError
from corpus.files import Notes
from corpus.seen import TRAINED_ON
from goldsmith.commands import inputs, outputs
from goldsmith.commands.vocabulary_options import each_of, vocabulary_options
from recognizers import RECOGNIZERS, make_recognizer, method_named, methods, recognizer_of
from recognizers.interface import Outcome
from recognizers.outcomes import outcomes
from recognizers.trained import OtherVocabularyWarning, seen_by
from vocabulary.adjustments import Adjuster, Adjustments, check_adjustments, parse_pair
from vocabulary.lookup import Vocabulary


def _switches(command: Callable[..., None]) -> Callable[..., None]:
    owners = [(name, switch) for name, method in RECOGNIZERS.items() for switch in method.switches]
    for option, switch in reversed({switch.name: switch for _, switch in owners}.items()):
        flag, names = option.replace("_", "-"), ", ".join(name for name, other in owners if other.name == option)
        command = click.option(f"--{flag}/--no-{flag}", default=None, help=f"({names}) {switch.help}")(command)
    return command


@click.command()
@inputs.input_argument
@click.option("--with", "chosen", required=True, metavar="NAME|MODEL", help=f"{', '.join(RECOGNIZERS)}, or a file.")
@vocabulary_options()
@outputs.corpus_options
@outputs.traces_option
@click.option("--threshold", type=float, metavar="0..1", help="The lowest score to write. 0 keeps every mention.")
@click.option("--keep-types", multiple=True, metavar="T", help="Like --types, but applied to what was found.")
@click.option("--block", multiple=True, metavar="IDS", help="Never write these concepts.")
@click.option("--block-pair", multiple=True, metavar="NAME=ID", help="Never link these words to this concept.")
@_switches
def recognize(
    path: Path,
    chosen: str,
    vocabulary: Vocabulary | None,
    out: Path,
    to: str | None,
    traces: Path | None,
    threshold: float | None,
    keep_types: tuple[str, ...],
    block: tuple[str, ...],
    block_pair: tuple[str, ...],
    **switches: Any,
) -> None:
    """Find a vocabulary's concepts in each item."""
    name, model = _name_and_model(chosen, out)
    threshold = method_named(name).threshold if threshold is None else threshold
    adjustments = Adjustments(threshold, keep_types, each_of(block), tuple(map(parse_pair, block_pair)))
    check_adjustments(adjustments, vocabulary)
    adjuster = Adjuster(adjustments, vocabulary)
    options = {option: value for option, value in switches.items() if value is not None}
    with warnings.catch_warnings(record=True, action="always", category=OtherVocabularyWarning) as caught:
        recognizer = make_recognizer(name, vocabulary, options, model)
    for warning in caught:
        click.echo(f"Warning: {warning.message}", err=True)
    seen = seen_by(model) if model else None

    items, ahead = tee(inputs.read_input(path))
    found = zip(items, outcomes(recognizer, (item.text for item in ahead), traced=bool(traces)), strict=True)
    with outputs.writing_traces(traces) as write_trace:

        def documents() -> Iterator[Document]:
            for item, outcome in _reporting_failures(found):
                write_trace(item.id, outcome.trace)
                item = without_meta(item, TRAINED_ON)
                if seen and (known_by := seen.knows_by(item)):
                    item = replace(item, meta=item.meta | {TRAINED_ON: known_by})
                if outcome.failure:
                    yield replace(item, meta=item.meta | {FAILURE: outcome.failure}, annotations={})
                else:
                    yield replace(without_meta(item, FAILURE), annotations={name: adjuster.passing(outcome.mentions)})

        outputs.write_corpus(documents(), out, to)


def _name_and_model(chosen: str, out: Path) -> tuple[str, Path | None]:
    model = Path(chosen)
    if chosen.lower() in RECOGNIZERS or chosen.lower() in methods() or not model.is_file():
        return chosen.lower(), None
    if out.exists() and out.samefile(model):
        raise InputError(f"{out} is also an input, and would be lost. Give --out another name.")
    return recognizer_of(model), model


def _reporting_failures(found: Iterable[tuple[Document, Outcome]]) -> Iterator[tuple[Document, Outcome]]:
    notes, failures, answers = Notes(), 0, 0
    for item, outcome in found:
        if outcome.failure:
            notes.add(f"the recognizer failed on item {item.id}: {outcome.failure}.")
        failures, answers = failures + bool(outcome.failure), answers + (not outcome.failure)
        yield item, outcome
    if failures and not answers:
        raise InputError(f"No item has an answer: {notes.kept[0]}")
    inputs.print_notes(notes)
    if failures:
        click.echo(f"Warning: {failures:,} item(s) are marked as failed, and will not be scored.", err=True)
