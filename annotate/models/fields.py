from typing import TYPE_CHECKING, Any, Generic, TypeVar

import msgspec
from django.db import models

T = TypeVar("T")

if TYPE_CHECKING:

    class _Field(models.Field[Any, Any], Generic[T]):
        def __get__(self, instance: Any, owner: Any) -> T: ...  # type: ignore[override]

else:

    class _Field(models.Field, Generic[T]): ...


class ValueField(_Field[T]):
    """A typed value, stored as JSON text. Queries never look inside it."""

    def __init__(self, shape: type[T] | None = None, **options: Any) -> None:
        self._decode = msgspec.json.Decoder(shape or Any).decode
        super().__init__(**options)

    def get_internal_type(self) -> str:
        return "TextField"

    def from_db_value(self, value: str | None, expression: object, connection: object) -> Any:
        return self.to_python(value)

    def to_python(self, value: Any) -> Any:
        return self._decode(value) if isinstance(value, str) else value

    def get_prep_value(self, value: Any) -> str | None:
        return None if value is None else msgspec.json.encode(value).decode()

    def value_to_string(self, obj: models.Model) -> str:
        return self.get_prep_value(self.value_from_object(obj)) or "null"
