"""Reading and writing many rows in short steps. On SQLite, a long read or write blocks every save."""

from collections.abc import Iterator, Sequence
from typing import Any, TypeVar

from django.db import connection, models

M = TypeVar("M", bound=models.Model)


def in_batches(rows: models.QuerySet[M], size: int = 500) -> Iterator[list[M]]:
    """Rows that have a `position`, in its order, with no cursor left open between batches."""
    last = 0
    while batch := list(rows.filter(position__gt=last).order_by("position")[:size]):
        last = batch[-1].serializable_value("position")
        yield batch


def insert_rows(model: type[models.Model], rows: Sequence[dict[str, Any]]) -> None:
    """Like `bulk_create` for at most 2,000 rows of plain values, and several times as fast."""
    if not rows:
        return
    fields = [field for field in model._meta.concrete_fields if field.attname in rows[0]]
    quote = connection.ops.quote_name
    columns = ", ".join(quote(str(field.column)) for field in fields)
    placeholders = ", ".join([f"({', '.join(['%s'] * len(fields))})"] * len(rows))
    values = [field.get_prep_value(row[field.attname]) for row in rows for field in fields]
    with connection.cursor() as cursor:
        cursor.execute(f"INSERT INTO {quote(model._meta.db_table)} ({columns}) VALUES {placeholders}", values)
