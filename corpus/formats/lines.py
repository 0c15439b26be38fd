"""Plain text, one item a line, and query logs of the form `id|query` or `session|seconds|query`."""

import re
from collections.abc import Iterator

from corpus.documents import Document
from corpus.errors import excerpt
from corpus.files import Source
from corpus.formats.checks import Record

# A title may well begin "CD4, ", so only a plain serial number counts before a comma or a semicolon.
_LOGGED = {
    "|": re.compile(r'("?)((?=[\w.@-]*\d)[\w.@-]{1,80})\1 ?\|(\d+\|)?(.*)'),
    ";": re.compile(r'("?)([a-z_]*\d+)\1;(\d+;)?(.*)'),
    ",": re.compile(r'("?)([a-z_]+\d+|\d+(?=,\D))\1,(\d+,)?(.*)'),
}


def claims(source: Source) -> bool:
    return True


def read(source: Source) -> Iterator[Record]:
    opening = [text for line in source.opening(20) if (text := line.strip()).strip("|") and not text.startswith("#")]
    for separator, logged in _LOGGED.items():
        found = list(filter(None, map(logged.match, opening)))
        if len(found) > (separator != "|") and len(found) >= 0.75 * len(opening):
            return _log(source, separator, has_sessions=all(match[3] for match in found))
    return ((number, Document("", line.strip())) for number, line in enumerate(source.lines(), 1) if line.strip())


def _log(source: Source, separator: str, *, has_sessions: bool) -> Iterator[Record]:
    for number, line in enumerate(map(str.strip, source.lines()), 1):
        if found := _LOGGED[separator].match(line):
            quote, key, seconds, query = found.groups("")
            query = (query if has_sessions else seconds + query).rstrip(separator).strip()
            if (quote or separator != "|") and re.fullmatch(r'"(?:[^"]|"")*"', query):
                query = query[1:-1].replace('""', '"')
            yield number, Document("" if has_sessions else key, query, {"genre": "query"})
        elif line.strip(separator):
            source.note(f"{excerpt(line)} has no id before a query, and was left out.", number)
