"""Fielded MMI lines, from MetaMap's `-N` or from MetaMap Lite: a line for each concept of each text."""

import re
from collections.abc import Iterator

from corpus.documents import Document, Mention, Span
from corpus.errors import excerpt
from corpus.files import Source
from corpus.formats.checks import Record
from corpus.formats.metamap.model import PERFECT

_KINDS = re.compile(r"[^|]*\|(MMI?\|[\d.,]+|AA|UA)\|")
# A name or a trigger may itself hold a bar, so the fields are known by their looks.
_LINE = re.compile(
    r"(?P<id>[^|]*)\|MMI?\|(?P<score>\d+(?:[.,]\d+)?)\|(?P<name>.{0,2000}?)\|(?P<concept>[A-Z]+\d+)\|\[[^|]*\]\|"
    r"(?P<triggers>.*?)\|(?:[A-Za-z;]*\|)?(?P<positions>\[?\d{1,9}[/:][\d/:,;|\[\] ]*)"
)
_TRIGGER = re.compile(r'"-[A-Za-z]*-\d+-"(.{0,2000}?)"(?:-[^-,"]*-([01]))?(?=,"|\]?$)')
_POSITION = re.compile(r"(\d{1,9})[/:](\d{1,9})")


def claims(source: Source) -> bool:
    # On standard output, MetaMap's own command line comes first.
    return any(map(_KINDS.match, source.opening(3)))


def read(source: Source) -> Iterator[Record]:
    """A record for each line, without a text."""
    for number, line in enumerate(source.lines(), 1):
        kind = _KINDS.match(line)
        if found := kind and _LINE.match(line):
            yield number, Document(found["id"].strip(), "", {}, {"": list(_mentions(found))})
        # Abbreviations are no mentions.
        elif not (kind and kind[1] in ("AA", "UA")) and not line.isspace() and "metamap" not in line.lower():
            raise source.error(f"{excerpt(line.strip())} is not a whole MMI line.", number)


def _mentions(line: re.Match[str]) -> Iterator[Mention]:
    """A trigger may stand for several mentions, "[a],[b]", and a mention may have several spans, "a,b"."""
    places = [place for place in re.split(r"[;|]", line["positions"]) if _POSITION.search(place)]
    triggers = _TRIGGER.findall(line["triggers"])
    score = min(float(line["score"].replace(",", ".")) / PERFECT, 1)
    if len(triggers) != len(places):
        triggers = [("", "")] * len(places)
    for place, (words, negated) in zip(places, triggers, strict=True):
        for mention in place.split("],"):
            spans = tuple((int(start), int(start) + int(length)) for start, length in _POSITION.findall(mention))
            if spans := tuple(sorted({span for span in spans if span[0] < span[1]})):
                attributes = {"negated": True} if negated == "1" else {}
                yield Mention(_quoted(words, spans), spans, "", (line["concept"],), attributes, round(score, 5))


def _quoted(words: str, spans: tuple[Span, ...]) -> str:
    """Where an acronym was expanded, a trigger's words are not those of the text."""
    return words if len(words) == sum(end - start + 1 for start, end in spans) - 1 else ""
