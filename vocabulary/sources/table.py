"""Goldsmith's vocabulary table: a row for each concept, or for each name."""

import html
import re
from collections.abc import Iterator, Mapping, Sequence

from corpus.errors import excerpt
from corpus.files import Source
from corpus.sheets import column_name, read_sheet
from vocabulary.concepts import Concept, Origin
from vocabulary.reading import Reading

# For each field, the column names that mean it.
COLUMNS = {
    "id": ("id", "classid", "conceptid", "cui", "code"),
    "name": ("name", "preferredname", "preferredterm", "preferredlabel", "term", "label", "conceptname"),
    "synonyms": ("synonyms", "synonym"),
    "alt_ids": ("altids", "altid", "alternateids"),
    "types": ("types", "type", "semantictypes", "semantictype"),
    "parents": ("parents", "parent", "parentids"),
    "definition": ("definition", "definitions"),
    "obsolete": ("obsolete",),
}


def claims(source: Source) -> bool:
    return True


def read(source: Source, reading: Reading) -> Iterator[Concept]:
    name = source.name.rpartition("/")[2].partition(".")[0]
    reading.credit(Origin(name))
    for line, cells in read_rows(source, COLUMNS, needed=("id", "name")):
        if not cells["name"]:
            raise source.error(f"{excerpt(cells['id'])} has no name.", line)
        yield concept_of(cells, (name,))


def read_rows(
    source: Source, fields: Mapping[str, Sequence[str]], needed: Sequence[str]
) -> Iterator[tuple[int, dict[str, str]]]:
    """Each row's line, and its cell for each field."""
    sheet = read_sheet(source, {name for names in fields.values() for name in names}.__contains__)
    header = sheet.header.cells if sheet.header else []
    keys = [column_name(cell) for cell in header]
    columns = {field: next((keys.index(n) for n in names if n in keys), None) for field, names in fields.items()}
    if any(columns[field] is None for field in needed):
        wanted = " and ".join(f"“{field}”" for field in needed)
        raise source.error(f"this is no RRF, OBO, MeSH XML or MEDIC, nor a table whose header has {wanted}.")
    if unread := [cell for column, cell in enumerate(header) if cell and column not in columns.values()]:
        source.note(f"these columns were not read: {', '.join(unread)}.")

    for row in sheet.rows:
        if len(row.cells) > len(header) and not source.is_workbook:
            cause = f"this row has {len(row.cells)} cells but the header has {len(header)}."
            raise source.error(f"{cause} Put quotation marks around a name that holds the separator.", row.line)
        cells = {field: row.cell(column) for field, column in columns.items()}
        if cells["id"]:
            yield row.line, cells
        elif not row.cells[0].startswith("#"):
            raise source.error(f"{excerpt(cells['name'] or row.cells[-1])} has no id.", row.line)


def concept_of(cells: Mapping[str, str], sources: tuple[str, ...] = ()) -> Concept:
    return Concept(
        cells["id"],
        tuple(dict.fromkeys(map(_tidy, (cells["name"], *values(cells["synonyms"]))))),
        values(cells["types"]),
        sources,
        values(cells["parents"]),
        values(cells["alt_ids"]),
        cells["definition"],
        retired=cells.get("obsolete", "").lower() == "true",
    )


def _tidy(name: str) -> str:
    # Tables that were made from XML often still have "Sjogren&apos;s".
    if "&" in name:
        name = re.sub(r"&(?:apos|amp|quot|lt|gt|#\d+);", lambda found: html.unescape(found[0]), name)
    return " ".join(name.replace("\0", " ").split())


def values(cell: str) -> tuple[str, ...]:
    # R writes a missing value as NA.
    return () if cell == "NA" else tuple(filter(None, map(str.strip, cell.split("|"))))
