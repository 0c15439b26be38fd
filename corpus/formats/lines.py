"""Plain text, one item a line, and query logs of the form `id|query` or `session|seconds|query`."""

import re
from collections.abc import Iterator

from corpus.documents import Document
from corpus.files import Source
from corpus.formats.checks import Record

_LOGGED = re.compile(r"([\w.@-]{1,80})\|(\d+\|)?(.*)")


def claims(source: Source) -> bool:
    return True


def read(source: Source) -> Iterator[Record]:
    opening = [_LOGGED.match(line.strip()) for line in source.opening(20)]
    is_log = all(opening) and any(found and re.search(r"\d", found[1]) for found in opening)
    has_sessions = is_log and all(found and found[2] for found in opening)
    for number, line in enumerate(source.lines(), 1):
        text = line.strip()
        if is_log and (found := _LOGGED.match(text)):
            query = found[3] if has_sessions else (found[2] or "") + found[3]
            yield number, Document("" if has_sessions else found[1], query.strip(), {"genre": "query"})
        elif text and is_log:
            raise source.error("this line has no “id|” before its query, as the first lines do.", number)
        elif text:
            yield number, Document("", text)
