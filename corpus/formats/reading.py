"""Recognising a file's format, and streaming its documents as the user chose to read them."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Protocol

from msgspec import Struct
from msgspec.structs import replace

from corpus import sampling
from corpus.archives import unpacked
from corpus.documents import Document, without_meta
from corpus.errors import excerpt
from corpus.files import Source
from corpus.formats import (
    brat,
    conll,
    doccano,
    jsonl,
    knowtator,
    label_studio,
    label_studio_csv,
    lines,
    medline,
    pubmed_xml,
    pubtator,
    ris,
    survey,
    table,
)
from corpus.formats.bioc import as_json, as_xml
from corpus.formats.checks import Record, checked
from corpus.formats.folders import data_files, read_folder
from corpus.formats.metamap import as_json as metamap_json
from corpus.formats.metamap import as_xml as metamap_xml
from corpus.formats.metamap import standoff as metamap_standoff
from corpus.identifiers import IdCheck
from corpus.json_streams import shape_of
from corpus.markup import root_name
from corpus.parts import Part, only_part
from corpus.traces import TRACE


class Reader(Protocol):
    def claims(self, source: Source) -> bool: ...

    def read(self, source: Source) -> Iterator[Record]: ...


class StandoffReader(Protocol):
    def claims(self, files: Sequence[Source]) -> bool: ...

    def read(self, files: Sequence[Source], source: Source) -> Iterator[Record]: ...


METAMAP = ("MetaMap’s MMI lines or MetaMap Lite’s JSON", "MetaMap XML", "MetaMap JSON")
STANDOFF_READERS: dict[str, StandoffReader] = {"brat": brat, "Knowtator": knowtator, METAMAP[0]: metamap_standoff}
# The first to claim a file reads it.
READERS: dict[str, Reader] = {
    METAMAP[1]: metamap_xml,
    METAMAP[2]: metamap_json,
    "PubMed XML": pubmed_xml,
    "BioC XML": as_xml,
    "BioC JSON": as_json,
    "Label Studio JSON": label_studio,
    "doccano JSON Lines": doccano,
    "JSON Lines": jsonl,
    "PubTator": pubtator,
    "RIS": ris,
    "MEDLINE": medline,
    "CoNLL": conll,
    "Label Studio CSV": label_studio_csv,
    "a survey's sheet": survey,
    "a table": table,
    "plain lines": lines,
}
FOLDER = "a folder of files"


class Reading(Struct, frozen=True, omit_defaults=True):
    """A user's choices about how to read a file."""

    part: Part = Part.BOTH
    columns: table.Columns = {}
    # Whether the first row is a header although none of its names is known.
    has_header: bool = False
    # Of a survey's sheet, the columns that are titles.
    titles: tuple[int, ...] = ()
    # Take only this annotator's mentions.
    annotator: str = ""
    sample: int | None = None
    # The shares of train, dev and test.
    split: tuple[float, float, float] | None = None
    within_groups: bool = False
    seed: int = 1
    # Keep a recognizer's phrases and candidates, for `corpus.traces.trace_in`. Only whole texts can.
    with_traces: bool = False


AS_FOUND = Reading()


def detect_format(source: Source) -> tuple[str, list[Source]]:
    """The format's name, and the files to read."""
    files = unpacked(source)
    for name, reader in STANDOFF_READERS.items():
        if reader.claims(files):
            return name, files
    if files != [source]:
        files = data_files(files, source)
    return (_format_of(files[0]) if len(files) == 1 else FOLDER), files


def _format_of(file: Source) -> str:
    if file.is_workbook:
        return next(name for name in ("Label Studio CSV", "a survey's sheet", "a table") if READERS[name].claims(file))
    if file.is_zip or file.start.startswith((b"%PDF", b"\xd0\xcf\x11\xe0")):
        raise file.error("this is not a text file. Save it as CSV, XLSX or plain text.")
    name = next(name for name, reader in READERS.items() if reader.claims(file))
    # Markup read line by line would give items that look fine to a program and are nonsense.
    if name in ("a table", "plain lines") and (
        root_name(file) or len(shape_of(file)) > 2 or file.extension in (".xml", ".json")
    ):
        kind = f"<{root_name(file)}>" if root_name(file) else "this markup"
        raise file.error(
            f"{kind} is none of the formats that Goldsmith reads: {', '.join([*READERS, *STANDOFF_READERS])}."
        )
    return name


def _read_file(file: Source, name: str, reading: Reading, is_id: IdCheck | None) -> Iterator[Record]:
    if READERS[name] is table or (READERS[name] is survey and reading.columns):
        return table.read(file, reading.columns, has_header=reading.has_header, is_id=is_id)
    return survey.read(file, reading.titles) if READERS[name] is survey else READERS[name].read(file)


def _records(source: Source, reading: Reading, is_id: IdCheck | None) -> tuple[Source, Iterator[Record]]:
    """The records, and the file that their line numbers refer to."""
    name, files = detect_format(source)
    if name in STANDOFF_READERS:
        return source, STANDOFF_READERS[name].read(files, source)
    if name != FOLDER:
        return files[0], _read_file(files[0], name, reading, is_id)

    def unless_plain(file: Source) -> Iterator[Record] | None:
        found = _format_of(file)
        is_plain = found == "plain lines" or (found == "a table" and file.extension == ".txt")
        return None if is_plain else _read_file(file, found, reading, is_id)

    return source, read_folder(files, source, unless_plain)


def _every_document(source: Source, reading: Reading, first_number: int, is_id: IdCheck | None) -> Iterator[Document]:
    file, records = _records(source, reading, is_id)

    def numbered() -> Iterator[Record]:
        for number, (line, document) in enumerate(records, first_number):
            source.has_ids &= bool(document.id)
            yield line, document if document.id or not document.text else replace(document, id=str(number))

    documents = checked(numbered(), file)
    if not reading.with_traces or reading.part is not Part.BOTH:
        documents = (without_meta(document, TRACE) for document in documents)
    if reading.annotator:
        documents = _only_annotator(documents, reading.annotator, source)
    return documents if reading.part is Part.BOTH else only_part(documents, reading.part, source)


def _only_annotator(documents: Iterable[Document], name: str, source: Source) -> Iterator[Document]:
    seen: set[str] = set()
    for document in documents:
        seen.update(document.annotations)
        yield replace(document, annotations={name: document.annotations[name]} if name in document.annotations else {})
    if name not in seen:
        raise source.error(f"it has no annotator {excerpt(name)}. It has: {', '.join(sorted(seen)[:30]) or 'none'}.")


def read_documents(
    source: Source,
    reading: Reading = AS_FOUND,
    *,
    first_number: int = 1,
    settled: Mapping[sampling.Tie, str] | None = None,
    is_id: IdCheck | None = None,
) -> Iterator[Document]:
    """One without an id is numbered by its place, from `first_number`. For `settled`, see `sampling.split`.

    `is_id` tells a vocabulary's ids from names, where a table may hold either.
    """

    def rehearsal() -> Iterator[Document]:
        return chosen(_every_document(Source(source.path, source.name), reading, first_number, is_id))

    def chosen(documents: Iterator[Document]) -> Iterator[Document]:
        return documents if wanted is None else (document for document in documents if document.id in wanted)

    wanted = None
    if reading.sample:
        wanted = sampling.sample(rehearsal(), reading.sample, reading.seed, within_groups=reading.within_groups)
        if len(wanted) < reading.sample:
            source.note(f"it has only {len(wanted):,} item(s), so the sample is all of them.")
    documents = chosen(_every_document(source, reading, first_number, is_id))
    if reading.split is None:
        return documents
    splits = sampling.split(
        rehearsal(), reading.split, reading.seed, settled or {}, within_groups=reading.within_groups
    )
    return (replace(document, meta=document.meta | {"split": splits[document.id]}) for document in documents)
