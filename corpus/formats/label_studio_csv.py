"""Label Studio's CSV and TSV exports: the records of JSON-MIN as rows, with each list of spans as JSON in a cell."""

import re
from collections.abc import Iterator
from typing import Any

import msgspec

from corpus.files import Source
from corpus.formats import label_studio, table
from corpus.formats.checks import Record
from corpus.sheets import Sheet, column_name, read_sheet

_OWN_COLUMNS = frozenset({"annotationid", "annotator", "leadtime"})
_REGIONS = re.compile(r"\[\s*\{\s*[\"']")


def _open(source: Source) -> Sheet:
    return read_sheet(source, _OWN_COLUMNS.__contains__, padded=False)


def claims(source: Source) -> bool:
    # A look at the first line spares any other table a second parsing.
    if not table.is_tabular(source) or (not source.is_workbook and "annotation_id" not in source.opening(1)[0]):
        return False
    sheet = _open(Source(source.path, source.name))
    if sheet.header is None:
        return False
    keys = set(map(column_name, sheet.header.cells))
    has_regions = (_REGIONS.match(cell) for row in sheet.rows for cell in row.cells)
    return "annotationid" in keys and ("leadtime" in keys or any(has_regions))


def read(source: Source) -> Iterator[Record]:
    return label_studio.read_short(_records(source), source)


def _records(source: Source) -> Iterator[dict[str, Any]]:
    sheet = _open(source)
    names = sheet.header.cells if sheet.header else []
    for row in sheet.rows:
        try:
            yield {name: _value(cell) for name, cell in zip(names, row.untouched, strict=False) if cell}
        except msgspec.DecodeError:
            raise source.error("the spans in this row are not JSON. Export the project as JSON.", row.line) from None


def _value(cell: str) -> object:
    return msgspec.json.decode(cell) if _REGIONS.match(cell) else cell
