from collections.abc import Sequence
from typing import Any

from msgspec import Struct

# Half-open, in Unicode code points, into the untouched text.
Span = tuple[int, int]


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
