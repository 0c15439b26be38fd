"""Writing documents in any format, whole or not at all."""

import gzip
import zipfile
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from msgspec.structs import replace

from corpus.documents import FAILURE, Document
from corpus.errors import InputError, choose
from corpus.files import check_writable, replacing
from corpus.formats import brat, conll, jsonl, pubtator, table_writing
from corpus.formats.bioc import as_json, as_xml
from corpus.formats.metamap import writing as metamap


@dataclass(frozen=True)
class Writer:
    title: str
    # The first is the one that Goldsmith gives.
    extensions: tuple[str, ...]
    # It counts, by kind, what its format cannot hold.
    write: Callable[[Iterable[Document], Counter[str]], Iterator[bytes]]
    holds_one_annotator: bool = False
    holds_failures: bool = False


WRITERS = {
    "jsonl": Writer("JSON Lines", (".jsonl", ".ndjson"), jsonl.write, holds_failures=True),
    "csv": Writer("CSV", (".csv",), table_writing.write_delimited),
    "tsv": Writer("TSV", (".tsv",), partial(table_writing.write_delimited, separator="\t")),
    "xlsx": Writer("Excel workbook", (".xlsx",), table_writing.write_workbook),
    "pubtator": Writer("PubTator", (".pubtator", ".txt"), pubtator.write, holds_one_annotator=True),
    "bioc-xml": Writer("BioC XML", (".xml", ".bioc"), as_xml.write, holds_failures=True),
    "bioc-json": Writer("BioC JSON", (".json",), as_json.write, holds_failures=True),
    "brat": Writer("brat", (".zip", ".brat"), brat.write),
    "conll": Writer("CoNLL", (".conll", ".iob"), conll.write, holds_one_annotator=True),
}
# It holds only the texts, so it is no format to export a study in.
METAMAP_INPUT = Writer("MetaMap’s input", (".sldi",), metamap.write)
EVERY_WRITER = WRITERS | {"metamap": METAMAP_INPUT}
_OTHER_NAMES = {"bioc": "bioc-xml", "biocxml": "bioc-xml", "biocjson": "bioc-json"}


def writer_for(path: Path, name: str | None = None) -> Writer:
    if name:
        return choose(EVERY_WRITER, _OTHER_NAMES.get(name.lower(), name.replace("_", "-")), "output format")
    extension = Path(path.name.lower().removesuffix(".gz")).suffix
    for writer in EVERY_WRITER.values():
        if extension in writer.extensions:
            return writer
    known = ", ".join(writer.extensions[0] for writer in WRITERS.values())
    raise InputError(f"{path.name}: end the name in one of {known}, or name the format with --to.")


def without_text(document: Document) -> Document:
    """For texts that may not be passed on. Each mention keeps its offsets and its own words."""
    return replace(document, text="")


def write_documents(documents: Iterable[Document], path: Path, to: str | None = None) -> Counter[str]:
    """Return what the format could not hold, counted by kind. brat is a folder, unless the name ends in .zip."""
    writer = writer_for(path, to)
    if writer is WRITERS["brat"] and path.suffix.lower() != ".zip":
        return _write_folder(documents, path)
    left_out: Counter[str] = Counter()
    documents = documents if writer.holds_failures else _refusing_failures(documents, writer)
    with replacing(path) as file:
        if path.suffix.lower() == ".gz":
            with gzip.GzipFile("", "wb", 6, file, mtime=0) as packed:
                packed.writelines(writer.write(documents, left_out))
        else:
            file.writelines(writer.write(documents, left_out))
    return +left_out


def _refusing_failures(documents: Iterable[Document], writer: Writer) -> Iterator[Document]:
    for document in documents:
        if cause := document.meta.get(FAILURE):
            raise InputError(
                f"The recognizer failed on item {document.id} ({cause}), and in {writer.title} it would seem to have "
                "found nothing there. Write JSON Lines or BioC."
            )
        yield document


def _write_folder(documents: Iterable[Document], path: Path) -> Counter[str]:
    check_writable(path)
    if path.exists() and not (path.is_dir() and not any(path.iterdir())):
        raise InputError(f"{path} is in use. Name a new folder, or a .zip.")
    with TemporaryDirectory(prefix=".", dir=path.parent) as drafts:
        left_out = write_documents(documents, packed := Path(drafts) / "brat.zip")
        (folder := Path(drafts) / "brat").mkdir()
        with zipfile.ZipFile(packed) as archive:
            archive.extractall(folder)
        folder.replace(path)
    return left_out
