from collections.abc import Sequence
from hashlib import blake2b
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

# Half-open, in Unicode code points, into the untouched text.
Span = tuple[int, int]
# In a recognizer's output, the key in `meta` that says why an item has no answer.
FAILURE = "recognizer_failure"


class Mention(Struct, frozen=True, omit_defaults=True, gc=False):
    """One concept in one item. A listed concept has no span; "Breast … Cancer" has two."""

    text: str = ""
    spans: tuple[Span, ...] = ()
    label: str = ""
    concepts: tuple[str, ...] = ()
    attributes: dict[str, Any] = {}
    score: float | None = None
    votes: int | None = None
    # The preferred names of its concepts, which only an export adds.
    names: tuple[str, ...] = ()


Answers = dict[str, list[Mention]]


class Document(Struct, frozen=True, omit_defaults=True):
    """An item and its answers. An annotator with `[]` found nothing; one who is absent did not answer."""

    id: str
    text: str
    meta: dict[str, Any] = {}
    annotations: Answers = {}


def quote(text: str, spans: Sequence[Span]) -> str:
    return " ".join(text[start:end] for start, end in spans)


def without_meta(document: Document, unwanted: str) -> Document:
    if unwanted not in document.meta:
        return document
    return replace(document, meta={key: value for key, value in document.meta.items() if key != unwanted})


def title_length(document: Document) -> int:
    """Where the title ends: at the end of the text, unless the document has an abstract."""
    length = document.meta.get("title_length")
    if isinstance(length, int) and (length == 0 or (length > 0 and document.text[length : length + 1].isspace())):
        return length
    return len(document.text)


def text_digest(text: str) -> int:
    """Equal for copies of a text that differ in case, white space or a closing full stop."""
    return int.from_bytes(
        blake2b("".join(text.lower().split()).rstrip(".").encode(), digest_size=8).digest(), signed=True
    )
