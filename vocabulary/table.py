"""Goldsmith's vocabulary table: `id`, `name`, and optionally `synonyms`, `alt_ids`, `types` and `parents`."""

from collections.abc import Iterator

from corpus.errors import excerpt
from corpus.files import Source
from corpus.sheets import column_name, read_sheet
from vocabulary.concepts import Concept

_COLUMNS = {
    "id": ("id", "conceptid", "cui", "code"),
    "name": ("name", "preferredname", "preferredterm", "term"),
    "synonyms": ("synonyms", "synonym"),
    "alt_ids": ("altids", "altid", "alternateids"),
    "types": ("types", "type", "semantictypes", "semantictype"),
    "parents": ("parents", "parent", "parentids"),
}


def read_table(source: Source) -> Iterator[Concept]:
    sheet = read_sheet(source, {name for names in _COLUMNS.values() for name in names}.__contains__)
    header = sheet.header.cells if sheet.header else []
    keys = [column_name(cell) for cell in header]
    columns = {field: next((keys.index(n) for n in names if n in keys), None) for field, names in _COLUMNS.items()}
    if columns["id"] is None or columns["name"] is None:
        raise source.error("a vocabulary table needs a header row with the columns “id” and “name”.")
    if unread := [cell for column, cell in enumerate(header) if cell and column not in columns.values()]:
        source.note(f"these columns were not read: {', '.join(unread)}.")
    for row in sheet.rows:
        if len(row.cells) > len(header) and not source.is_workbook:
            cause = f"this row has {len(row.cells)} cells but the header has {len(header)}."
            raise source.error(f"{cause} Put quotation marks around a name that holds the separator.", row.line)
        id_, name, *lists = (row.cell(column) for column in columns.values())
        if not id_ or not name:
            raise source.error(f"{excerpt(id_ or name)} has no {'name' if id_ else 'id'}.", row.line)
        synonyms, alt_ids, types, parents = (_values(cell) for cell in lists)
        yield Concept(id_, tuple(dict.fromkeys((name, *synonyms))), alt_ids, types, parents)


def _values(cell: str) -> tuple[str, ...]:
    return tuple(filter(None, map(str.strip, cell.split("|"))))
