"""The queries that annotators wait for. Django takes longer to write a small query than the database takes to answer.

So each is written once, and only its values change.
"""

from collections.abc import Callable, Sequence
from functools import cache, lru_cache, wraps
from itertools import accumulate, chain, pairwise
from operator import itemgetter
from typing import Any, ParamSpec, TypeVar, cast

from django.db import DEFAULT_DB_ALIAS, connections, models
from django.db.models import query
from django.db.models.sql import UpdateQuery

M = TypeVar("M", bound=models.Model)
P = ParamSpec("P")


class _Blank(models.Expression):
    """Stands for an argument: the values at these places, once all the arguments' values are put in one row."""

    def __init__(self, places: range) -> None:
        super().__init__(models.BigIntegerField())
        self.places = places

    def as_sql(self, compiler: object, connection: object) -> tuple[str, tuple[Any, ...]]:
        return f"({', '.join(['%s'] * len(self.places))})", tuple(map(itemgetter, self.places))


def _filled(parameters: Sequence[Any], values: Sequence[object]) -> list[Any]:
    return [given(values) if isinstance(given, itemgetter) else given for given in parameters]


def _execute(sql: str, parameters: Sequence[Any]) -> tuple[list[Any], int]:
    """The rows that come back, and how many were changed."""
    with connections[DEFAULT_DB_ALIAS].cursor() as cursor:
        cursor.execute(sql, parameters)
        return cursor.fetchall() if cursor.description else [], cursor.rowcount


def prepared(rows: Callable[P, models.QuerySet[M]]) -> Callable[P, list[M]]:
    """Give it numbers, strings or non-empty lists of them, by position. It may only hand them to `filter`."""

    @lru_cache(maxsize=64)
    def written(*lengths: int) -> Callable[[Sequence[object]], list[M]]:
        blanks = (_Blank(range(*edges)) for edges in pairwise(accumulate(lengths, initial=0)))
        queryset = cast(Callable[..., models.QuerySet[M]], rows)(*blanks)
        compiler: Any = queryset.query.get_compiler(DEFAULT_DB_ALIAS)
        sql, parameters = compiler.as_sql()
        converters = compiler.get_converters([column for column, *_ in compiler.select])
        names = [compiler.select[place][0].target.attname for place in compiler.klass_info["select_fields"]]
        joined = query.get_related_populators(compiler.klass_info, compiler.select, DEFAULT_DB_ALIAS)  # type: ignore[call-arg]

        def instance(row: list[Any]) -> M:
            made = queryset.model.from_db(DEFAULT_DB_ALIAS, names, row[: len(names)])
            for related in joined:
                related.populate(row, made)
            return made

        def fetch(values: Sequence[object]) -> list[M]:
            found, _ = _execute(sql, _filled(parameters, values))
            return list(map(instance, compiler.apply_converters(found, converters)))

        return fetch

    @wraps(rows)
    def run(*arguments: P.args, **_: P.kwargs) -> list[M]:
        lists: list[Any] = [argument if isinstance(argument, list) else [argument] for argument in arguments]
        return written(*map(len, lists))(list(chain(*lists)))

    return run


def prepared_update(model: type[models.Model], **values: object) -> Callable[[int], bool]:
    """Give these values to the row with some primary key, and say whether there is one."""

    @cache
    def written() -> tuple[str, Sequence[Any]]:
        update: Any = model._base_manager.filter(pk=_Blank(range(1))).query.chain(UpdateQuery)
        update.add_update_values(values)
        sql, parameters = update.get_compiler(DEFAULT_DB_ALIAS).as_sql()
        return sql, parameters

    def run(pk: int) -> bool:
        sql, parameters = written()
        return bool(_execute(sql, _filled(parameters, [pk]))[1])

    return run


def _values(row: models.Model, fields: Sequence[Any], *, is_new: bool) -> list[Any]:
    connection = connections[DEFAULT_DB_ALIAS]
    return [field.get_db_prep_save(field.pre_save(row, is_new), connection) for field in fields]


def insert(row: M) -> M:
    """Like `save` for a new row."""
    meta = row._meta
    fields = [field for field in meta.concrete_fields if field is not meta.auto_field]
    columns, blanks = ", ".join(f'"{field.column}"' for field in fields), ", ".join(["%s"] * len(fields))
    sql = f'INSERT INTO "{meta.db_table}" ({columns}) VALUES ({blanks}) RETURNING "{meta.pk.column}"'
    [(row.pk,)], _ = _execute(sql, _values(row, fields, is_new=True))
    row._state.adding, row._state.db = False, DEFAULT_DB_ALIAS
    return row


def update(row: models.Model, *names: str) -> None:
    """Like `save(update_fields=names)`."""
    meta = row._meta
    fields = [field for field in meta.concrete_fields if field.name in names]
    assert len(fields) == len(names), names
    changes = ", ".join(f'"{field.column}" = %s' for field in fields)
    sql = f'UPDATE "{meta.db_table}" SET {changes} WHERE "{meta.pk.column}" = %s'
    _execute(sql, [*_values(row, fields, is_new=False), row.pk])
