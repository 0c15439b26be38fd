"""`goldsmith convert`: from any format, or from PubMed, to any other."""

import os
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import click
from msgspec.structs import replace

from corpus.documents import Document, without_meta
from corpus.errors import InputError
from corpus.files import Notes, Source
from corpus.formats.reading import Reading
from corpus.formats.table import FIELDS, MENTION_FIELDS
from corpus.formats.writing import without_text, write_documents, writer_for
from corpus.parts import Part
from corpus.sampling import parse_shares
from corpus.traces import TRACE, Trace, trace_in
from goldsmith.commands import inputs, outputs
from goldsmith.commands.vocabulary_options import each_of


def _chosen_columns(choices: Iterable[str]) -> dict[str, str]:
    pairs, fields = [choice.partition("=") for choice in choices], FIELDS | MENTION_FIELDS
    if any(field not in fields or not sign for field, sign, _ in pairs):
        raise InputError(f"--column takes FIELD=COLUMN, where FIELD is one of: {', '.join(fields)}.")
    return {field: column for field, _, column in pairs}


@click.command()
@click.argument("path", metavar="[INPUT]", type=inputs.EXISTING_PATH, required=False)
@outputs.corpus_options
@outputs.traces_option
@inputs.label_option
@click.option("--part", type=click.Choice([*map(str, Part)]), default="both", help="Of a title with an abstract.")
@click.option("--column", multiple=True, metavar="FIELD=COLUMN", help="Of a table, such as text=Abstract or id=1.")
@click.option("--title-column", "titles", type=int, multiple=True, metavar="N", help="Of a survey's sheet, from 1.")
@click.option("--annotator", default="", metavar="NAME", help="Keep only this annotator's mentions.")
@click.option("--sample", type=click.IntRange(1), metavar="N", help="Keep a random sample of the items.")
@click.option("--split", metavar="TRAIN/DEV/TEST", help="Split at random, such as 70/15/15.")
@click.option("--within-groups", is_flag=True, help="Sample and split each group by itself.")
@click.option("--seed", type=int, default=1, show_default=True, help="Of the sample and the split.")
@click.option("--no-text", is_flag=True, help="Leave the texts out.")
@click.option("--search", "terms", multiple=True, metavar="TERM", help="Search PubMed instead of reading INPUT.")
@click.option("--first", type=click.IntRange(1, 9999), default=20, show_default=True, help="Records for each term.")
@click.option("--without", multiple=True, metavar="TYPES", help="Publication types, such as letter,editorial.")
@click.option("--order", type=click.Choice(["pub_date", "relevance"]), default="pub_date", show_default=True)
@click.option("--pmids", metavar="LIST|FILE", help="Fetch these from PubMed instead of reading INPUT.")
def convert(path: Path | None, out: Path, to: str | None, label: str | None, no_text: bool, **given: Any) -> None:
    """Write a corpus in another format. INPUT may be a file, a folder or a zip."""
    reading = Reading(Part(given["part"]), _chosen_columns(given["column"]), titles=given["titles"])
    reading = replace(reading, **{name: given[name] for name in ("annotator", "sample", "within_groups", "seed")})
    reading = replace(reading, split=parse_shares(given["split"]) if given["split"] else None)
    reading = replace(reading, with_traces=bool(given["traces"]))
    if bool(path) == bool(given["terms"] or given["pmids"]):
        raise InputError("Give an INPUT, or --search or --pmids, but not both.")
    writer_for(out, to)
    with TemporaryDirectory(prefix="goldsmith-") as folder, outputs.writing_traces(given["traces"]) as write_trace:
        documents = inputs.read_input(path or _fetch(Path(folder) / "PubMed.jsonl", given), label, reading)
        documents = _setting_traces_aside(documents, write_trace) if given["traces"] else documents
        outputs.write_corpus(map(without_text, documents) if no_text else documents, out, to)


def _setting_traces_aside(
    documents: Iterable[Document], write: Callable[[str, Trace | None], object]
) -> Iterator[Document]:
    has_any = False
    for document in documents:
        write(document.id, trace := trace_in(document))
        has_any |= trace is not None
        yield without_meta(document, TRACE)
    if not has_any:
        raise InputError("There are no traces to write. Only whole texts in MetaMap's XML or JSON have them.")


def _fetch(path: Path, given: dict[str, Any]) -> Path:
    from corpus.pubmed import DISCLAIMER_URL, PubMed, Search, parse_pmids

    listed = given["pmids"] or ""
    pmids = parse_pmids("".join(Source(Path(listed)).lines()) if os.path.isfile(listed) else listed)  # noqa: PTH113
    pubmed = PubMed(notes := Notes())
    click.echo(f"Asking PubMed. NCBI's disclaimer and copyright notice: {DISCLAIMER_URL}", err=True)
    search = Search(given["terms"], given["first"], each_of(given["without"]), given["order"], pmids)
    write_documents(inputs.with_progress(pubmed.documents(search), "PubMed", "records"), path)
    for found in (found for found in pubmed.found if found.query):
        click.echo(f"{found.query}: {len(found.pmids):,} of {found.hits:,} hit(s), on {found.date}", err=True)
    inputs.print_notes(notes)
    return path
