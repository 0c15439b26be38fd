"""MEDLINE's tagged text, which PubMed saves as .txt and .nbib, and which PMC and ERIC also write."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import chain

from corpus.files import Source
from corpus.formats.checks import Record
from corpus.formats.citations import Fields, citation, first_of, tagged_lines

_TAG = re.compile(r"(?=[A-Z\s]{4}[-–]|[A-Z]{4}\s[-–])([A-Z]{2,4})\s*[-–](?=\s|$)")


def claims(source: Source) -> bool:
    tags = {found[1] for found in map(_TAG.match, source.opening(20)) if found}
    return source.extension == ".nbib" or ("TY" not in tags and ("PMID" in tags or {"OWN", "TI"} <= tags))


def read(source: Source) -> Iterator[Record]:
    start, opening, after_blank = 0, "", True
    fields: Fields = defaultdict(list)
    for line, tag, value in chain(tagged_lines(source, _TAG), [(0, "END", "")]):
        # An abstract may hold a blank line, so a record ends only where another plainly begins.
        if fields and (
            tag == "END" or (tag == "PMID" and tag in fields) or (after_blank and tag in (opening, "PMID", "PMC"))
        ):
            title = first_of(fields, "TI", "BTI", "TT")
            yield start, citation(first_of(fields, "PMID", "PMC", "OID"), title, first_of(fields, "AB"))
            fields = defaultdict(list)
        if tag and not fields:
            start, opening = line, tag
        if tag:
            fields[last := tag].append(value)
        elif value and fields:
            fields[last].append(value)
        after_blank = not tag and not value
