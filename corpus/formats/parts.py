"""Taking the title or the abstract out of a document that has both."""

from collections.abc import Iterable, Iterator
from enum import StrEnum

import msgspec

from corpus.documents import Document, Mention
from corpus.files import Source
from corpus.formats.pubtator import title_length


class Part(StrEnum):
    BOTH = "both"
    TITLE = "title"
    ABSTRACT = "abstract"


def only_part(documents: Iterable[Document], part: Part, source: Source) -> Iterator[Document]:
    """Keep the mentions that lie in the part. One without a span belongs to neither."""
    for document in documents:
        cut = title_length(document)
        start, end = (0, cut) if part is Part.TITLE else (cut + 1, len(document.text))
        if (start, end) == (0, len(document.text)):
            yield document
        elif start >= end:
            source.note(f"item {document.id} has no {part}, and was left out.")
        else:
            meta = {key: value for key, value in document.meta.items() if key != "title_length"}
            answers = {name: _within(mentions, start, end) for name, mentions in document.annotations.items()}
            yield Document(document.id, document.text[start:end], meta, answers)


def _within(mentions: list[Mention], start: int, end: int) -> list[Mention]:
    return [
        msgspec.structs.replace(mention, spans=tuple((first - start, last - start) for first, last in mention.spans))
        for mention in mentions
        if mention.spans and start <= mention.spans[0][0] and mention.spans[-1][1] <= end
    ]
