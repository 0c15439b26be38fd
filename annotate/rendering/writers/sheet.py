"""A table as CSV. Numbers are unrounded, and their intervals and details have columns of their own."""

import csv
import io
from collections.abc import Sequence

from annotate.rendering.blocks import Chart, Figure, Table
from annotate.rendering.figures import UNDEFINED
from annotate.rendering.writers.cells import as_table
from corpus.sheets import guard

_EXTRAS = ("low", "high", "detail")


def write_csv(block: Table | Chart) -> str:
    table = as_table(block)
    columns: list[list[object]] = []
    for place, name in enumerate(table.columns):
        columns += _columns(name, [row[place] if place < len(row) else "" for row in table.rows])
    rows = (
        [guard(cell) if cell and isinstance(cell, str) else cell for cell in row] for row in zip(*columns, strict=True)
    )
    csv.writer(written := io.StringIO()).writerows(rows)
    # Without the byte-order mark, Excel reads UTF-8 as its local code page.
    return "\ufeff" + written.getvalue()


def _columns(name: str, cells: Sequence[str | Figure]) -> list[list[object]]:
    figures = [Figure(cell) if isinstance(cell, str) else cell for cell in cells]
    values = (figure.text * (figure.text != UNDEFINED) if figure.value is None else figure.value for figure in figures)
    columns: list[list[object]] = [[name, *values]]
    for extra in _EXTRAS:
        if any(given := [getattr(figure, extra) for figure in figures]) or 0 in given:
            columns.append([f"{name}: {extra}", *given])
    return columns
