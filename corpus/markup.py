"""Streaming XML, with no entity and no network resource loaded."""

import re
from collections.abc import Iterator

from lxml import etree

from corpus.files import Source

Element = etree._Element
_ROOT = re.compile(
    rb"[\xbb-\xff\s]*+(?:(?:<\?.*?\?>|<!--.*?-->|<!DOCTYPE[^>\[]*+(?:\[.*?\])?\s*>)\s*)*+<(?!(?:i|b|em|su[bp])>)([A-Za-z][\w.-]*)[\s/>]",
    re.DOTALL,
)


def elements(source: Source, *tags: str) -> Iterator[Element]:
    """Each of these elements as it ends. It is emptied once the next is asked for, so memory stays flat."""
    with source.open() as file:
        try:
            for _, element in etree.iterparse(file, tag=tags, resolve_entities=False, load_dtd=False, no_network=True):
                for entity in element.iter(etree.Entity):
                    raise source.error(f"Goldsmith loads no XML entity, such as {entity.text}", element.sourceline)
                yield element
                element.clear()
                for kept in (element, *element.iterancestors()):
                    while (earlier := kept.getprevious()) is not None and (parent := kept.getparent()) is not None:
                        parent.remove(earlier)
        except etree.XMLSyntaxError as error:
            raise source.error(f"the XML is damaged or cut short ({error.msg}).", error.lineno) from None


def text_of(element: Element, path: str = ".") -> str:
    """The words of the first element on the path, with those of its inline markup."""
    found = element.find(path)
    return "" if found is None else " ".join("".join(found.itertext()).split())


def texts_of(element: Element, path: str) -> list[str]:
    return [text for found in element.iterfind(path) if (text := text_of(found))]


def root_name(source: Source) -> str:
    """The name of the first element, or "" if the file does not begin as XML."""
    found = _ROOT.match(source.start.replace(b"\0", b""))
    return found[1].decode() if found else ""
