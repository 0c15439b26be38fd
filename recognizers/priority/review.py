"""The frequent names as a table, in which a person marks those that are too ambiguous to keep."""

import csv
import io
from collections.abc import Iterable

from corpus.errors import excerpt
from corpus.files import Source
from corpus.sheets import column_name, guard, read_sheet, unguard
from recognizers.priority.reports import FrequentName

_COLUMNS = ("name", "drop", "doubts", "texts", "other_names", "concept", "concept_name")
_MARKS = dict.fromkeys(("x", "y", "yes", "true", "1", "drop"), True) | dict.fromkeys(
    ("", "n", "no", "false", "0", "keep"), False
)


def write_review(names: Iterable[FrequentName]) -> bytes:
    rows = [
        (n.name, "x" * n.dropped, "; ".join(n.doubts), str(n.texts), str(n.other_names), n.concept, n.concept_name)
        for n in names
    ]
    csv.writer(table := io.StringIO()).writerows(map(guard, row) for row in [_COLUMNS, *rows])
    return table.getvalue().encode("utf-8-sig")


def read_review(source: Source) -> dict[str, bool]:
    """For each name, whether to drop it."""
    sheet = read_sheet(source, set(map(column_name, _COLUMNS)).__contains__)
    header = list(map(column_name, sheet.header.cells)) if sheet.header else []
    if "name" not in header or "drop" not in header:
        raise source.error("it needs the columns “name” and “drop”, as in the table that --review writes.")
    verdicts: dict[str, bool] = {}
    for row in sheet.rows:
        name, mark = unguard(row.cell(header.index("name"))), row.cell(header.index("drop"))
        if mark.lower() not in _MARKS:
            raise source.error(f"{excerpt(mark)} is no mark. Write x to drop a name, or nothing to keep it.", row.line)
        if name:
            verdicts[name] = _MARKS[mark.lower()] or verdicts.get(name, False)
    return verdicts
