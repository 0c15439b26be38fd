"""A recognizer's traces as JSON Lines, which go beside its output."""

from pathlib import Path

import msgspec
from msgspec.structs import replace

from corpus.documents import Document
from corpus.errors import InputError
from corpus.traces import TRACE, Trace, TracedPhrase


class _Line(msgspec.Struct):
    id: str
    phrases: tuple[TracedPhrase, ...]


def trace_line(key: str, trace: Trace) -> bytes:
    return msgspec.json.encode(_Line(key, trace.phrases)) + b"\n"


def with_traces(documents: list[Document], path: Path) -> list[Document]:
    try:
        traces = {line.id: Trace(line.phrases) for line in msgspec.json.Decoder(_Line).decode_lines(path.read_bytes())}
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise InputError(f"{path.name} is not a file that `recognize --traces` wrote ({error}).") from None
    if not any(document.id in traces for document in documents):
        raise InputError(f"{path.name} has no trace of an item of that system.")
    return [replace(d, meta=d.meta | {TRACE: traces[d.id]}) if d.id in traces else d for d in documents]
