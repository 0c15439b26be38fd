import re
from collections import Counter
from collections.abc import Iterable, Iterator
from xml.sax.saxutils import escape, quoteattr

from corpus.documents import Document
from corpus.files import Source
from corpus.formats.bioc.model import COLLECTION, Annotation, Article, Infons, Location, Passage
from corpus.formats.bioc.reading import documents
from corpus.formats.bioc.writing import article_of
from corpus.formats.checks import Record
from corpus.markup import Element, elements, root_name, text_of

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def claims(source: Source) -> bool:
    return root_name(source) == "collection"


def read(source: Source) -> Iterator[Record]:
    def articles() -> Iterator[tuple[int, Article]]:
        for element in elements(source, "document"):
            try:
                passages = list(map(_passage, element.iterfind("passage")))
                # Only an indented id has space around it that is not its own.
                key = (
                    text_of(element, "id")
                    if element.find("infon[@key='annotators']") is None
                    else element.findtext("id")
                )
                article = Article(passages, key, _infons(element), *_contents(element))
            except ValueError:
                raise source.error(
                    "an offset or length in this document is not a number.", element.sourceline
                ) from None
            yield element.sourceline or 0, article

    return documents(articles(), source)


def _infons(element: Element) -> Infons:
    return {infon.get("key", ""): infon.text or "" for infon in element.iterfind("infon")}


def _contents(element: Element) -> tuple[list[Annotation], list[object]]:
    annotations = [
        Annotation(
            found.get("id"),
            _infons(found),
            found.findtext("text"),
            [
                Location(int(where.get("offset", "")), int(where.get("length", "")))
                for where in found.iterfind("location")
            ],
        )
        for found in element.iterfind("annotation")
    ]
    return annotations, [None for _ in element.iterfind("relation")]


def _passage(element: Element) -> Passage:
    sentences = list(map(_passage, element.iterfind("sentence")))
    return Passage(
        int(element.findtext("offset", "")), _infons(element), element.findtext("text"), sentences, *_contents(element)
    )


def write(corpus: Iterable[Document], left_out: Counter[str]) -> Iterator[bytes]:
    yield b'<?xml version="1.0" encoding="UTF-8"?>\n<!DOCTYPE collection SYSTEM "BioC.dtd">\n<collection>\n'
    yield "".join(
        _tag(name, value) if isinstance(value, str) else _infon_tags(value) for name, value in COLLECTION.items()
    ).encode()
    for article in map(article_of, corpus):
        parts = [f"\n<document>{_tag('id', str(article.id))}{_infon_tags(article.infons)}"]
        for passage in article.passages:
            parts += [
                "\n<passage>",
                _infon_tags(passage.infons),
                _tag("offset", str(passage.offset)),
                _tag("text", passage.text),
            ]
            for annotation in passage.annotations:
                parts += [f'\n<annotation id="{annotation.id}">', _infon_tags(annotation.infons)]
                parts += [
                    f'<location offset="{where.offset}" length="{where.length}"/>' for where in annotation.locations
                ]
                parts += [_tag("text", annotation.text), "</annotation>"]
            parts.append("</passage>")
        written, replaced = _NOT_XML.subn(" ", "".join(parts))
        left_out["control characters (written as spaces)"] += replaced
        yield f"{written}</document>".encode()
    yield b"\n</collection>\n"


def _escaped(text: str) -> str:
    # A parser would turn a bare CR into LF, and CRLF into one character.
    return escape(text, {"\r": "&#13;"})


def _tag(name: str, text: str | None) -> str:
    return f"<{name}>{_escaped(text or '')}</{name}>"


def _infon_tags(infons: Infons) -> str:
    return "".join(f"<infon key={quoteattr(name)}>{_escaped(value)}</infon>" for name, value in infons.items())
