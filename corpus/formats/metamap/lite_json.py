"""MetaMap Lite's JSON: a list of entities, each with the evidence for one or more concepts."""

from collections.abc import Iterator
from typing import Annotated

from msgspec import Meta, Struct

from corpus.documents import Document, Mention
from corpus.files import Source
from corpus.formats.checks import Record
from corpus.json_streams import records, shape_of


class _Concept(Struct):
    cui: str


class _Evidence(Struct):
    conceptinfo: _Concept


class _Entity(Struct):
    matchedtext: str
    start: Annotated[int, Meta(ge=0)]
    length: Annotated[int, Meta(gt=0)]
    evlist: list[_Evidence]
    docid: str = ""
    negated: bool = False


def claims(source: Source) -> bool:
    return "item.evlist" in shape_of(source)


def read(source: Source) -> Iterator[Record]:
    """A record for each entity, without a text."""
    for entity in records(source, "item", _Entity):
        spans = ((entity.start, entity.start + entity.length),)
        attributes = {"negated": True} if entity.negated else {}
        concepts = dict.fromkeys(evidence.conceptinfo.cui for evidence in entity.evlist)
        mentions = [Mention(entity.matchedtext, spans, "", (concept,), attributes) for concept in concepts]
        yield 0, Document(entity.docid, "", {}, {"": mentions})
