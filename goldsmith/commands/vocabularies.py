from collections.abc import Sequence
from pathlib import Path

import click
from tqdm import tqdm

from corpus.errors import choose, excerpt
from corpus.files import Source, check_writable
from goldsmith.commands import inputs, outputs, servers
from goldsmith.commands.vocabulary_options import each_of, show_progress, vocabulary_options
from vocabulary.loading import build_vocabulary
from vocabulary.lookup import Vocabulary
from vocabulary.publishers import PUBLICATIONS, downloaded
from vocabulary.reading import Selection
from vocabulary.search import search as search_vocabulary


@click.group(commands=[servers.install])
def vocab() -> None:
    """Build, download and search vocabularies."""


def _build(sources: Sequence[Source], out: Path, selection: Selection | None = None) -> None:
    header = build_vocabulary(sources, out, selection, show_progress)
    for source in sources:
        inputs.print_notes(source.notes)
    retired = f", and {header.retired:,} retired id(s)," if header.retired else ""
    click.echo(f"Wrote {header.concepts:,} concept(s) with {header.names:,} name(s){retired} to {out}.", err=True)


@vocab.command()
@click.argument("paths", metavar="SOURCE...", type=inputs.EXISTING_PATH, nargs=-1, required=True)
@outputs.out_option("The compiled file.")
@click.option("--languages", multiple=True, default=["ENG"], show_default=True, help="Of the UMLS: 'ENG,SPA' or 'all'.")
@click.option("--sources", multiple=True, help="Of the UMLS: 'MSH,NCI'.  [default: all]")
@click.option("--suppressed", is_flag=True, help="Keep the names that the UMLS suppresses.")
def build(paths: tuple[Path, ...], out: Path, languages: list[str], sources: list[str], suppressed: bool) -> None:
    """Compile UMLS RRF, MeSH XML, OBO, MEDIC or tables into one file that opens at once.

    A source may be a file, a folder or a zip.
    """
    _build([Source(path) for path in paths], out, Selection(each_of(languages), each_of(sources), suppressed))


@vocab.command()
@click.argument("name", metavar="|".join(PUBLICATIONS))
@click.option("--out", type=inputs.NEW_FILE, help="[default: NAME.vocab]")
@click.option("--yes", "-y", is_flag=True, help="Accept the publisher's terms without being asked.")
def get(name: str, out: Path | None, yes: bool) -> None:
    """Download a vocabulary from its publisher, and compile it. The UMLS needs a licence of your own."""
    publication = choose(PUBLICATIONS, name, "downloadable vocabulary")
    check_writable(out := out or Path(f"{name.lower()}.vocab"))
    click.echo(f"{publication.title}, from {publication.publisher}. {publication.terms}", err=True)
    click.echo(f"The full terms: {publication.terms_url}", err=True)
    if not yes:
        click.confirm("Accept them and download? (--yes skips this question)", abort=True, err=True)
    progress = tqdm(desc="Downloading", unit="B", unit_scale=True, delay=1, leave=False)
    with progress, downloaded(publication, progress.update) as sources:
        progress.close()
        _build(sources, out)


@vocab.command()
@vocabulary_options(as_argument=True)
@click.argument("query", nargs=-1, required=True)
@click.option("--limit", type=click.IntRange(1), default=20, show_default=True)
@outputs.json_option
def search(vocabulary: Vocabulary, query: tuple[str, ...], limit: int, as_json: bool) -> None:
    """Find concepts by an id, a name, or the starts of its words."""
    hits = search_vocabulary(vocabulary, " ".join(query), limit)
    if as_json:
        outputs.print_json(hits)
        return
    for hit in hits:
        matched = "" if hit.matched in (hit.name, hit.id) else f" (as {excerpt(hit.matched)})"
        click.echo(f"{hit.id}  {hit.name}{matched}" + (f"  [{'; '.join(hit.types)}]" if hit.types else ""))
        if hit.definition:
            click.echo(f"    {excerpt(hit.definition, 110)}")
    if not hits:
        click.echo("No concept matches.", err=True)
