"""`--no-clean` and `--skip-cleaning`, for the commands that read annotators' answers."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import wraps
from typing import Any

import click
from msgspec.structs import replace

from corpus.documents import Document
from corpus.errors import excerpt
from evaluation.cleaning import RULES, Cleaner, rules_without
from goldsmith.commands.vocabulary_options import each_of
from vocabulary.lookup import Vocabulary

_Command = Callable[..., None]
_EXAMPLES = 3


@dataclass(frozen=True)
class Cleaning:
    switched_off: tuple[str, ...]

    def of(self, documents: Iterable[Document], vocabulary: Vocabulary | None) -> Iterator[Document]:
        """Make the safe changes, and say at the end how many doubtful ones were left."""
        if not rules_without(self.switched_off):
            yield from documents
            return
        cleaner = Cleaner(vocabulary, self.switched_off)
        doubtful: Counter[tuple[str, ...]] = Counter()
        changed = 0
        for document in documents:
            cleaned = cleaner.clean(document.text, document.annotations)
            changed += len(cleaned.changes)
            for step in cleaned.steps:
                if not step.applied:
                    doubtful[step.before, *step.after] += 1
            yield replace(document, annotations=cleaned.answers) if cleaned.changes else document
        if changed or doubtful:
            left = f"{doubtful.total():,} doubtful change(s) were left unapplied"
            click.echo(f"Note: cleaning changed {changed:,} line(s), and {left}.", err=True)
        for (before, *after), count in doubtful.most_common(_EXAMPLES):
            click.echo(f"  {excerpt(before)} -> {' + '.join(map(excerpt, after))} ({count:,})", err=True)


def cleaning_options(command: _Command) -> _Command:
    """The command is given its `cleaning`."""

    @click.option("--no-clean", is_flag=True, help="Take listed concepts exactly as they were typed.")
    @click.option("--skip-cleaning", metavar="RULE", multiple=True, help=f"Switch off some of: {', '.join(RULES)}.")
    @wraps(command)
    def chosen(no_clean: bool, skip_cleaning: tuple[str, ...], **given: Any) -> None:
        rules_without(switched_off := each_of(skip_cleaning))
        command(cleaning=Cleaning(tuple(RULES) if no_clean else switched_off), **given)

    return chosen
