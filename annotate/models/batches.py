"""Reading and writing many rows in short steps. On SQLite, a long read or write blocks every save."""

import io
from collections.abc import Iterator, Sequence
from operator import attrgetter, itemgetter
from typing import Any, TypeVar

from django.db import connection, models

from annotate.models.fields import ValueField

Row = TypeVar("Row")
_COPY_BLOCK = 1 << 16
_COPY_ESCAPES = {"\\": r"\\", "\t": r"\t", "\n": r"\n", "\r": r"\r"}


def in_batches(rows: "models.QuerySet[Any, Row]", size: int = 500) -> Iterator[list[Row]]:
    """Rows that have a `position`, in its order, with no cursor left open between batches."""
    last = 0
    while batch := list(rows.filter(position__gt=last).order_by("position")[:size]):
        last = attrgetter("position")(batch[-1])
        yield batch


def insert_rows(model: type[models.Model], rows: Sequence[dict[str, Any]]) -> None:
    """Like `bulk_create` for rows of text, numbers and `ValueField` values, and several times as fast."""
    if not rows:
        return
    fields = [field for field in model._meta.concrete_fields if field.attname in rows[0]]
    names = ", ".join(f'"{field.column}"' for field in fields)
    target = f'"{model._meta.db_table}" ({names})'
    columns = [_column(field, rows) for field in fields]
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            lines = map("\t".join, zip(*map(_for_copy, columns), strict=True))
            with connection.wrap_database_errors:
                cursor.copy_expert(f"COPY {target} FROM STDIN", io.StringIO("\n".join(lines) + "\n"), _COPY_BLOCK)
        else:
            blanks = ", ".join(["%s"] * len(fields))
            cursor.executemany(f"INSERT INTO {target} VALUES ({blanks})", list(zip(*columns, strict=True)))


def _column(field: "models.Field[Any, Any]", rows: Sequence[dict[str, Any]]) -> list[Any]:
    values = map(itemgetter(field.attname), rows)
    return list(map(field.get_prep_value, values) if isinstance(field, ValueField) else values)


def _for_copy(column: list[Any]) -> list[str]:
    """In the text format of PostgreSQL's COPY."""
    cells = list(map(str, column))
    whole = "".join(cells)
    for special, escape in _COPY_ESCAPES.items():
        if special in whole:
            cells = [cell.replace(special, escape) for cell in cells]
    if None in column:
        return [r"\N" if value is None else cell for value, cell in zip(column, cells, strict=True)]
    return cells
