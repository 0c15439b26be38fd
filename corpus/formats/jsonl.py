"""JSON Lines, one document a line: the format that loses nothing."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

import msgspec

from corpus.documents import Document, Mention
from corpus.errors import InputError
from corpus.files import Source
from corpus.formats.checks import Record
from corpus.offsets import fitted


class _Line(msgspec.Struct):
    """A document as other programs write it: the id may be a number, and an empty part may be null."""

    text: str
    id: str | int | None = None
    meta: dict[str, Any] | None = None
    annotations: dict[str, list[Mention] | None] | None = None


_decode_line = msgspec.json.Decoder(_Line, strict=False).decode
_decode_keys = msgspec.json.Decoder(dict[str, msgspec.Raw]).decode


def claims(source: Source) -> bool:
    return source.extension in {".jsonl", ".ndjson"} or bool(re.match(r'\s*\{\s*"', source.opening(1)[0]))


def read(source: Source) -> Iterator[Record]:
    seen_keys = set(_Line.__struct_fields__)
    for number, line in enumerate(source.lines(), 1):
        if line.isspace():
            continue
        try:
            record = _decode_line(line)
            answers = {
                annotator: [_whole(mention, record.text) for mention in mentions]
                for annotator, mentions in (record.annotations or {}).items()
                if mentions is not None
            }
        except (msgspec.DecodeError, RecursionError) as error:
            raise source.error(
                f"each line must be one JSON document with an id and a text ({error}).", number
            ) from None
        except InputError as error:
            raise source.error(f"{error}.", number) from None
        for key in sorted(_decode_keys(line).keys() - seen_keys):
            seen_keys.add(key)
            source.note(f"the key “{key}” was not read. Keys of your own belong in “meta”.", number)
        yield number, Document("" if record.id is None else str(record.id), record.text, record.meta or {}, answers)


def _whole(mention: Mention, text: str) -> Mention:
    if mention.spans:
        return fitted(mention, text)
    if not mention.text and not mention.concepts:
        raise InputError("a mention needs a text, spans or concepts")
    return mention


def write(documents: Iterable[Document], left_out: Counter[str]) -> Iterator[bytes]:
    encode = msgspec.json.Encoder().encode
    for document in documents:
        yield encode(document) + b"\n"
