"""The options and the printing that the commands share."""

from collections.abc import Callable, Sequence
from functools import wraps
from pathlib import Path
from typing import Any

import click
import msgspec

from corpus.errors import InputError
from corpus.files import check_writable
from goldsmith.commands.inputs import NEW_FILE

_Command = Callable[..., None]

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON instead of text.")


def out_option(help: str) -> Callable[[_Command], _Command]:
    def decorate(command: _Command) -> _Command:
        @wraps(command)
        def checked(**given: Any) -> None:
            parameters = click.get_current_context().params.copy()
            check_writable(out := parameters.pop("out"))
            paths = [p for value in parameters.values() for p in (value if isinstance(value, tuple) else [value])]
            if out.exists() and any(isinstance(path, Path) and out.samefile(path) for path in paths):
                raise InputError(f"{out} is also an input, and would be lost. Give --out another name.")
            command(**given)

        return click.option("--out", type=NEW_FILE, required=True, help=help)(checked)

    return decorate


def print_json(value: object) -> None:
    click.echo(msgspec.json.format(msgspec.json.encode(value)))


def print_table(rows: Sequence[Sequence[str]]) -> None:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for first, *rest in rows:
        cells = [first.ljust(widths[0]), *(cell.rjust(width) for cell, width in zip(rest, widths[1:], strict=True))]
        click.echo("  " + "   ".join(cells))
    click.echo()
