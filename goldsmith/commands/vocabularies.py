from pathlib import Path

import click

from corpus.files import Source
from goldsmith.commands import inputs
from vocabulary.loading import build_vocabulary


@click.group()
def vocab() -> None:
    """Work with vocabularies."""


@vocab.command()
@click.argument("paths", metavar="SOURCE...", type=inputs.EXISTING_FILE, nargs=-1, required=True)
@click.option("--out", type=inputs.NEW_FILE, required=True)
def build(paths: tuple[Path, ...], out: Path) -> None:
    """Compile vocabulary tables into one file that opens at once."""
    sources = [Source(path) for path in paths]
    header = build_vocabulary(sources, out)
    for source in sources:
        inputs.print_notes(source)
    click.echo(f"Wrote {header.concepts:,} concept(s) with {header.names:,} name(s) to {out}.", err=True)
