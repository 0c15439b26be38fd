"""What the bibliographic formats share."""

import re
from collections import defaultdict
from collections.abc import Iterator

from corpus.documents import Document
from corpus.files import Source

# Each tag's values.
Fields = defaultdict[str, list[str]]


def citation(key: str, title: str, abstract: str, **meta: object) -> Document:
    """The text is the title, one space and the abstract, as PubTator counts it."""
    if abstract:
        meta["title_length"] = len(title)
    return Document(key, f"{title} {abstract}" if title and abstract else title or abstract, meta)


def tagged_lines(source: Source, tagged: re.Pattern[str]) -> Iterator[tuple[int, str, str]]:
    """Each tag with its line and its value, which may go on over several lines. A blank line is the tag ""."""
    start, tag, words = 0, "", list[str]()
    for number, line in enumerate(source.lines(), 1):
        found = tagged.match(line)
        if found or line.isspace():
            yield start, tag, " ".join(words)
            start, tag, words = number, found[1].upper() if found else "", []
        words += line[found.end() if found else 0 :].split()
    yield start, tag, " ".join(words)


def first_of(fields: Fields, *tags: str) -> str:
    return next((joined for tag in tags if (joined := " ".join(filter(None, fields[tag])))), "")
