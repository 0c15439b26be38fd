"""Streaming the records of a JSON file, however they are wrapped."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import islice
from typing import Any, TypeVar

import ijson
import msgspec

from corpus.files import Source

T = TypeVar("T")
_EVENTS_EXAMINED = 5000


def _as_utf8(source: Source) -> Any:
    return ijson.from_iter(block.encode() for block in source.blocks())


def shape_of(source: Source) -> dict[str, str]:
    """For each path near the top, such as "documents.item.id", the kind of its first value. Empty if it is not JSON."""
    shape: dict[str, str] = {}
    if source.opening(1)[0].lstrip().startswith(("{", "[")):
        with suppress(ijson.JSONError):
            for path, event, _ in islice(ijson.parse(_as_utf8(source), multiple_values=True), _EVENTS_EXAMINED):
                if shape.get(path, "null") == "null":
                    shape[path] = event.removeprefix("start_")
    return shape


def records(source: Source, path: str, kind: type[T]) -> Iterator[T]:
    convert = partial(msgspec.convert, type=kind, strict=False)
    number = 0
    try:
        for record in ijson.items(_as_utf8(source), path, multiple_values=True, use_float=True):
            number += 1
            yield convert(record)
    except msgspec.ValidationError as error:
        raise source.error(f"record {number} is not as this format should be ({error}).") from None
    except ijson.JSONError as error:
        cause = str(error).splitlines()[0].rstrip(".")
        raise source.error(f"the JSON is damaged or cut short after record {number} ({cause}).") from None
