"""What `--XMLf` and `--XMLn` write, and MetaMap 2008's older names for the same things.

Unless the option ends in 1, each text is an XML document of its own, so the file as a whole is not XML.
"""

import re
from collections.abc import Iterator

import msgspec
from lxml import etree

from corpus.files import Source
from corpus.formats.checks import Record
from corpus.formats.metamap.model import Output, document_of
from corpus.limits import LINE_CHARACTERS
from corpus.markup import Element

_START = re.compile(r"<MMO>\s*<(?:CmdLine|Args)>")
_EDGE = re.compile(r"</?MMOs?>")
_OF_2008 = {
    "UText": "UttText", "UStartPos": "UttStartPos", "PText": "PhraseText", "PStartPos": "PhraseStartPos",
    "Tags": "SyntaxUnits", "Type": "SyntaxType", "MapNegScore": "MappingScore", "NegScore": "CandidateScore",
    "UMLSCUI": "CandidateCUI", "UMLSConcept": "CandidateMatched", "Spans": "ConceptPIs", "SpanLen": "Length",
}  # fmt: skip
_LISTS = {"Utterances", "Phrases", "SyntaxUnits", "Candidates", "Mappings", "MappingCandidates", "ConceptPIs"}


def claims(source: Source) -> bool:
    opening = "".join(source.opening(15))
    return bool(_START.search(opening)) and not opening.lstrip().startswith("{")


def read(source: Source) -> Iterator[Record]:
    parser = etree.XMLParser(resolve_entities=False, load_dtd=False, no_network=True)
    for line, markup in _records(source):
        try:
            output = msgspec.convert(_fields(etree.fromstring(markup, parser)), Output, strict=False)
        except etree.XMLSyntaxError as error:
            raise source.error(f"the XML is damaged ({error.msg}).", line + (error.lineno or 1) - 1) from None
        except msgspec.ValidationError as error:
            raise source.error(f"this record is not as MetaMap writes it ({error}).", line) from None
        yield line, document_of(output, source)


def _records(source: Source) -> Iterator[tuple[int, str]]:
    """Each `MMO` element, after the line on which it starts."""
    pieces: list[str] = []
    line = start = 1
    open_tags: list[str] = []
    size, rest = 0, ""
    for block in source.blocks():
        # A tag may be cut in two by the end of a block.
        block, free = rest + block, 0
        cut = block.rfind("<", -len("</MMOs>"))
        block, rest = (block[:cut], block[cut:]) if cut >= 0 and ">" not in block[cut:] else (block, "")
        for edge in _EDGE.finditer(block):
            line += block.count("\n", free, edge.end())
            if edge[0] == "<MMO>" and "<MMO>" in open_tags:
                raise source.error("this record is cut short.", start)
            if edge[0] == "<MMO>":
                pieces, size, start = [edge[0]], 0, line
            elif edge[0] == "</MMO>":
                yield start, "".join([*pieces, block[free : edge.end()]])
                pieces = []
            open_tags = open_tags[:-1] if "/" in edge[0] else [*open_tags, edge[0]]
            free = edge.end()
        line += block.count("\n", free)
        if pieces:
            pieces.append(block[free:])
            if (size := size + len(block)) > LINE_CHARACTERS:
                raise source.error(f"a record may hold at most {LINE_CHARACTERS:,} characters.", start)
    if open_tags or rest:
        raise source.error("the XML is cut short. MetaMap may have stopped before the end of its input.", line)


def _fields(element: Element) -> dict[str, object]:
    """As the JSON would have them."""
    fields: dict[str, object] = {}
    for child in element.iterchildren(etree.Element):
        name = _OF_2008.get(str(child.tag), str(child.tag))
        if name == "Candidates" and element.tag == "Mapping":
            name = "MappingCandidates"
        fields[name] = (
            [_fields(one) for one in child.iterchildren(etree.Element)] if name in _LISTS else child.text or ""
        )
    return fields
