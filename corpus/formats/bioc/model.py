"""BioC's own structure, with the keys of its JSON form."""

from typing import Any

from msgspec import Struct

Infons = dict[str, Any]


class Location(Struct):
    offset: int
    length: int


class Annotation(Struct):
    id: str | int | None = ""
    infons: Infons = {}
    text: str | None = ""
    locations: list[Location] = []


class Passage(Struct):
    """A passage, or one of its sentences."""

    offset: int
    infons: Infons = {}
    text: str | None = ""
    sentences: "list[Passage]" = []
    annotations: list[Annotation] = []
    relations: list[Any] = []


class Article(Struct):
    passages: list[Passage]
    id: str | int | None = ""
    infons: Infons = {}
    annotations: list[Annotation] = []
    relations: list[Any] = []


# The standard asks for bytes, but PubTator, TeamTat and the `bioc` package all count characters.
COLLECTION: dict[str, Any] = {
    "source": "Goldsmith",
    "date": "",
    "key": "",
    "infons": {"offsets": "Unicode code points"},
}
