"""The options and the printing that the commands share."""

import shutil
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import wraps
from pathlib import Path
from typing import Any

import click
import msgspec

from annotate.rendering.blocks import Section
from corpus.documents import Document
from corpus.errors import InputError
from corpus.files import check_writable, replacing
from corpus.formats.checks import WHOLE_ITEMS, mentions_lost
from corpus.formats.trace_lines import trace_line
from corpus.formats.writing import EVERY_WRITER, write_documents
from corpus.traces import Trace
from goldsmith.commands.inputs import NEW_FILE

_Command = Callable[..., None]

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON instead of text.")
traces_option = click.option("--traces", type=NEW_FILE, help="Also write phrases and candidates, as JSON Lines.")


def out_option(help: str, kind: click.Path = NEW_FILE) -> Callable[[_Command], _Command]:
    def decorate(command: _Command) -> _Command:
        @wraps(command)
        def checked(**given: Any) -> None:
            parameters = click.get_current_context().params.copy()
            check_writable(out := parameters.pop("out"))
            paths = [p for value in parameters.values() for p in (value if isinstance(value, tuple) else [value])]
            if out.exists() and any(isinstance(path, Path) and out.samefile(path) for path in paths):
                raise InputError(f"{out} is also an input, and would be lost. Give --out another name.")
            command(**given)

        return click.option("--out", type=kind, required=True, help=help)(checked)

    return decorate


def corpus_options(command: _Command) -> _Command:
    to = click.option("--to", metavar="FORMAT", help=f"Whatever the extension: {', '.join(EVERY_WRITER)}.")
    return out_option("Its extension gives the format.", click.Path(path_type=Path))(to(command))


def write_corpus(documents: Iterable[Document], out: Path, to: str | None) -> None:
    counts: Counter[str] = Counter()

    def counted() -> Iterator[Document]:
        for document in documents:
            counts.update(items=1, mentions=sum(map(len, document.annotations.values())))
            yield document

    left_out = write_documents(counted(), out, to)
    for kind, count in left_out.items():
        click.echo(f"Note: this format cannot hold {kind}: {count:,} left out.", err=True)
    items, mentions = counts["items"] - left_out[WHOLE_ITEMS], counts["mentions"] - mentions_lost(left_out)
    click.echo(f"Wrote {items:,} item(s) and {mentions:,} mention(s) to {out}.", err=True)


def check_further_output(path: Path, option: str) -> None:
    check_writable(path)
    given = [value for name, value in click.get_current_context().params.items() if name != option]
    others = [other for value in given for other in (value if isinstance(value, tuple) else [value])]
    if any(isinstance(other, Path | str) and Path(other).resolve() == path.resolve() for other in others):
        raise InputError(f"{path} is also an input or the output. Give --{option} another name.")


@contextmanager
def writing_traces(path: Path | None) -> Iterator[Callable[[str, Trace | None], object]]:
    """JSON Lines of each item's id and phrases. Without a path, nothing is written."""
    if path is None:
        yield lambda key, trace: None
        return
    check_further_output(path, "traces")
    with replacing(path) as file:
        yield (lambda key, trace: trace and file.write(trace_line(key, trace)))


def print_json(value: object) -> None:
    click.echo(msgspec.json.format(msgspec.json.encode(value)))


def print_sections(sections: Iterable[Section]) -> None:
    from annotate.rendering.writers.terminal import write_text

    click.echo(write_text(sections, shutil.get_terminal_size((120, 0)).columns))


def print_table(rows: Sequence[Sequence[str]]) -> None:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for first, *rest in rows:
        cells = [first.ljust(widths[0]), *(cell.rjust(width) for cell, width in zip(rest, widths[1:], strict=True))]
        click.echo("  " + "   ".join(cells))
    click.echo()
