"""RIS, as EndNote, Zotero, Ovid and Cochrane write it. It has no tag for the PMID, so each puts it somewhere else."""

import re
from collections import defaultdict
from collections.abc import Iterator

from corpus.documents import Document
from corpus.files import Source
from corpus.formats.checks import Record
from corpus.formats.citations import Fields, citation, first_of, tagged_lines

_TAG = re.compile(r"([A-Z][A-Z0-9])\s{1,2}[-–](?=\s|$)")
_PMID = re.compile(r"(?:\bPMID:?|\bPUBMED|pubmed\.ncbi\.nlm\.nih\.gov/|nih\.gov/pubmed/)\s*(\d+)")


def claims(source: Source) -> bool:
    return source.extension == ".ris" or any(re.match(r"TY\s{1,2}[-–]\s", line) for line in source.opening(20))


def read(source: Source) -> Iterator[Record]:
    start, last = 0, ""
    fields: Fields = defaultdict(list)
    for line, tag, value in tagged_lines(source, _TAG):
        if start and tag in ("TY", "ER"):
            yield start, _document(fields)
            start = 0
        if tag == "TY":
            start, fields = line, defaultdict(list)
        fields[last := tag or last].append(value)
    if start:
        source.note("the last record has no “ER” line, so the file may be cut short.", start)
        yield start, _document(fields)


def _document(fields: Fields) -> Document:
    stated = _PMID.search(" ".join(value for tag in ("AN", "C2", "C3", "UR", "N1") for value in fields[tag]))
    accession, database = first_of(fields, "AN"), first_of(fields, "DB", "DP")
    is_pmid = accession.isdecimal() and re.search("pubmed|medline|nlm", database, re.IGNORECASE)
    key = stated[1] if stated else accession if is_pmid else ""
    doi = {"doi": fields["DO"][0]} if fields["DO"] else {}
    return citation(key, first_of(fields, "TI", "T1", "CT"), first_of(fields, "AB", "N2"), **doi)
