"""MeSH's descriptor and supplementary record XML. A concept's types are its top tree numbers, such as C04."""

import re
from collections.abc import Iterator

from corpus.files import Source
from corpus.markup import Element, elements, text_of, texts_of
from vocabulary.concepts import Concept, Origin
from vocabulary.reading import Reading

_CREDIT = "Courtesy of the U.S. National Library of Medicine. This copy may not be the most current."
# A supplementary record has no tree number, so its class gives the tree's letter.
_CLASSES = {
    "1": ("D", "Supplementary chemicals"),
    "2": ("E", "Supplementary protocols"),
    "3": ("C", "Supplementary diseases"),
    "4": ("B", "Supplementary organisms"),
    "5": ("M", "Supplementary populations"),
    "6": ("A", "Supplementary anatomy"),
}


def claims(source: Source) -> bool:
    return bool(re.search(rb"<(Descriptor|Supplemental)Record(Set)?\b", source.start.replace(b"\0", b"")))


def read(source: Source, reading: Reading) -> Iterator[Concept]:
    year = re.search(r"recordset_(\d{4})|(?:desc|supp)(\d{4})", f"{source.file_name} {source.start[:400]!r}")
    reading.credit(Origin("MeSH", year[1] or year[2] if year else "", _CREDIT))
    at_place: dict[str, str] = {}
    for record in elements(source, "DescriptorRecord", "SupplementalRecord"):
        is_descriptor = record.tag == "DescriptorRecord"
        kind = "Descriptor" if is_descriptor else "SupplementalRecord"
        code, name = text_of(record, f"{kind}UI"), text_of(record, f"{kind}Name/String")
        if not code or not name:
            raise source.error(f"this record has no {kind}{'Name' if code else 'UI'}.", record.sourceline)
        places = texts_of(record, "TreeNumberList/TreeNumber")
        at_place.update(dict.fromkeys(places, f"MESH:{code}"))
        types = {place[:3]: name if len(place) == 3 else "" for place in places}
        types.update(filter(None, [_CLASSES.get(record.get("SCRClass", ""))]))
        reading.type_names.update((code, label) for code, label in types.items() if label)
        yield Concept(
            f"MESH:{code}",
            tuple(dict.fromkeys([name, *texts_of(record, "ConceptList/Concept/TermList/Term/String")])),
            tuple(types),
            ("MeSH",),
            _mapped_headings(record),
            definition=text_of(record, "ConceptList/Concept[@PreferredConceptYN='Y']/ScopeNote")
            or text_of(record, "Note"),
        )
    for place, concept in at_place.items():
        if parent := at_place.get(place.rpartition(".")[0]):
            yield Concept(concept, parents=(parent,))


def _mapped_headings(record: Element) -> tuple[str, ...]:
    codes = texts_of(record, "HeadingMappedToList/HeadingMappedTo/DescriptorReferredTo/DescriptorUI")
    return tuple(dict.fromkeys(f"MESH:{code.lstrip('*')}" for code in codes))
