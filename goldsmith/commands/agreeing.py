"""`goldsmith agree`."""

from collections.abc import Iterator
from itertools import tee
from pathlib import Path

import click

from annotate.rendering.analyses.agreement import sections
from evaluation.agreement import measure
from evaluation.material import Material, Setting, StudyItem, Tags
from goldsmith.commands import inputs, outputs
from goldsmith.commands.cleaning import Cleaning, cleaning_options
from goldsmith.commands.vocabulary_options import vocabulary_options
from vocabulary.lookup import Vocabulary


@click.command()
@inputs.input_argument
@vocabulary_options()
@cleaning_options
@inputs.label_option
@outputs.json_option
def agree(path: Path, vocabulary: Vocabulary | None, cleaning: Cleaning, label: str | None, as_json: bool) -> None:
    """Measure how far the annotators agree."""

    def items() -> Iterator[StudyItem]:
        given, again = tee(inputs.read_input(path, label, is_id=vocabulary.with_id if vocabulary else None))
        for position, (tidy, typed) in enumerate(zip(cleaning.of(given, vocabulary), again, strict=True), 1):
            yield StudyItem(position, typed.id, typed.text, typed.meta, [], typed.annotations, tidy.annotations)

    result = measure(Material(Setting(), items, vocabulary, {}), Tags())
    if as_json:
        outputs.print_json(result)
    else:
        outputs.print_sections(sections(result))
