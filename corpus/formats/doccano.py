"""doccano's JSON Lines: `label` or `labels` triples, `entities`, or the older `annotations` with their users."""

from collections.abc import Iterator
from typing import Any

import msgspec

from corpus.documents import Answers, Document, Mention
from corpus.files import Source
from corpus.formats.checks import Record
from corpus.json_streams import records, shape_of
from corpus.offsets import placed

ANNOTATOR = "doccano"
_SPAN_KEYS = ("label", "labels", "entities", "annotations")


class _Entity(msgspec.Struct):
    start_offset: int
    end_offset: int
    label: str | int = ""
    user: str | int | None = None


class _Example(msgspec.Struct):
    text: str | None = None
    data: str | None = None
    id: str | int | None = None
    meta: dict[str, Any] | None = None
    # A bare string is a label for the whole text.
    label: list[tuple[int, int, str | int] | str] = []
    labels: list[tuple[int, int, str | int] | str] = []
    entities: list[_Entity | tuple[int, int, str | int]] = []
    annotations: list[_Entity] = []
    relations: list[Any] = []


def claims(source: Source) -> bool:
    shape = shape_of(source)
    return any(shape.get(prefix + key) == "array" for prefix in ("", "item.") for key in _SPAN_KEYS)


def read(source: Source) -> Iterator[Record]:
    skipped, shape = 0, shape_of(source)
    for number, example in enumerate(records(source, "item" if "item" in shape else "", _Example), 1):
        if (text := example.data if example.text is None else example.text) is None:
            raise source.error("this record has no text.", number)
        given = [*example.label, *example.labels, *example.entities, *example.annotations]
        skipped += len(example.relations) + sum(isinstance(entity, str) for entity in given)
        marked: Answers = {}
        for entity in (_Entity(*e) if isinstance(e, tuple) else e for e in given if not isinstance(e, str)):
            name = ANNOTATOR if entity.user is None else f"user {entity.user}"
            marked.setdefault(name, []).append(
                Mention("", ((entity.start_offset, entity.end_offset),), str(entity.label))
            )
        if marked and max(text, default="") > "\uffff":
            source.note("doccano quotes no words, so check the spans that follow an emoji or a rare letter.", number)
        answers = {name: placed(found, text, lambda why, _: source.note(why, number)) for name, found in marked.items()}  # noqa: B023
        # The older form does not say who found nothing.
        nothing: Answers = {} if "annotations" in shape else {ANNOTATOR: []}
        yield (
            number,
            Document("" if example.id is None else str(example.id), text, example.meta or {}, answers or nothing),
        )
    if skipped:
        source.note(f"{skipped:,} relation(s) and label(s) of whole texts were not read.")
