"""Searching PubMed, and fetching its records, through NCBI's E-utilities."""

import os
import re
import time
from collections.abc import Callable, Collection, Iterator
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypeVar

from msgspec import Struct
from msgspec.structs import replace

from corpus.documents import Document
from corpus.downloads import BusyError, download
from corpus.errors import InputError, excerpt
from corpus.files import Notes, Source
from corpus.formats import pubmed_xml
from corpus.limits import NAME_CHARACTERS
from corpus.markup import elements, text_of, texts_of

T = TypeVar("T")
DISCLAIMER_URL = "https://www.ncbi.nlm.nih.gov/home/about/policies/"
ORDERS = {"pub_date": "Newest first", "relevance": "Best match"}
# PubMed gives no more of one search.
MOST_HITS = 9999
_FETCHED_TOGETHER = 200
_RETRY_SECONDS = (1, 3, 9)


class Search(Struct, frozen=True):
    terms: tuple[str, ...] = ()
    first: int = 20
    # Publication types, such as "letter".
    without: tuple[str, ...] = ()
    order: str = "pub_date"
    pmids: tuple[str, ...] = ()


class Found(Struct, frozen=True):
    """What a paper must say of a search, because PubMed will answer it differently tomorrow."""

    query: str
    translation: str
    hits: int
    date: str
    pmids: list[str]


def parse_pmids(text: str) -> tuple[str, ...]:
    words = re.sub(r"https?://\S*?/(\d+)/?(?!\S)|PMIDs?:?", r" \1 ", text, flags=re.IGNORECASE)
    pmids = re.findall(r"[^\s,;\"']+", words)
    if wrong := [word for word in pmids if not re.fullmatch(r"0*[1-9][0-9]{0,8}", word)]:
        raise InputError(f"{excerpt(wrong[0])} is not a PMID.")
    return tuple(dict.fromkeys(pmid.lstrip("0") for pmid in pmids))


class PubMed:
    def __init__(self, notes: Notes) -> None:
        self.found: list[Found] = []
        self._notes = notes
        self._address = os.environ.get("GOLDSMITH_PUBMED_URL") or "https://eutils.ncbi.nlm.nih.gov/entrez/eutils"
        self._key = os.environ.get("NCBI_API_KEY", "")
        self._next_request = 0.0
        self._today = datetime.now(UTC).date().isoformat()

    def documents(self, search: Search, on_total: Callable[[int], object] = lambda total: None) -> Iterator[Document]:
        """In the order of the terms and of PubMed's answer. A record that two terms find belongs to the first."""
        details: dict[str, dict[str, str]] = {pmid: {} for pmid in search.pmids}
        if search.pmids:
            self.found.append(Found("", "", len(search.pmids), self._today, list(search.pmids)))
        for term in search.terms:
            self.found.append(found := self._search(term, search, details.keys()))
            details |= {pmid: {"group": term[:NAME_CHARACTERS], "query": found.query} for pmid in found.pmids}
        if not details:
            raise InputError("PubMed found nothing. " + " ".join(self._notes))
        on_total(len(pmids := list(details)))
        for start in range(0, len(pmids), _FETCHED_TOGETHER):
            asked = pmids[start : start + _FETCHED_TOGETHER]
            received = self._ask("efetch", {"id": ",".join(asked), "retmode": "xml"}, _read_records)
            for pmid in asked:
                if record := received.get(pmid):
                    yield replace(record, meta=record.meta | details[pmid] | {"retrieved": self._today})
                else:
                    self._notes.add(f"PubMed has no record for the PMID {pmid}.")

    def _search(self, term: str, search: Search, taken: Collection[str]) -> Found:
        unwanted = " OR ".join(f'"{kind}"[pt]' for kind in search.without)
        query = f"({term}) NOT ({unwanted})" if unwanted else term
        form = {"term": query, "sort": search.order, "retmax": str(min(search.first + len(taken), MOST_HITS))}
        found, remarks = self._ask("esearch", form, _read_search)
        fresh = [pmid for pmid in found.pmids if pmid not in taken][: search.first]
        if fresh != found.pmids[: search.first]:
            remarks.append("records that an earlier term found were passed over")
        if len(fresh) < search.first:
            remarks.append(f"only {len(fresh):,} record(s) were found")
        if remarks:
            self._notes.add(f"{excerpt(term)}: {'; '.join(remarks)}.")
        return replace(found, query=query, date=self._today, pmids=fresh)

    def _ask(self, tool: str, form: dict[str, str], read: Callable[[Source], T]) -> T:
        form = {"db": "pubmed", "tool": "goldsmith", **form, **({"api_key": self._key} if self._key else {})}
        with TemporaryDirectory(prefix="goldsmith-") as folder:
            reply, pauses = Path(folder) / "reply", iter(_RETRY_SECONDS)
            while True:
                # NCBI allows three requests a second, or ten with a key.
                time.sleep(max(self._next_request - time.monotonic(), 0))
                self._next_request = time.monotonic() + (0.11 if self._key else 0.37)
                try:
                    download(f"{self._address.rstrip('/')}/{tool}.fcgi", reply, form=form)
                    source = Source(reply, "PubMed's reply")
                    if re.search(rb"<(html|pre)\b", source.start[:1000], re.IGNORECASE):
                        raise InputError("PubMed sent a web page instead of its records. Try again later.")
                    return read(source)
                except BusyError:
                    if (pause := next(pauses, None)) is None:
                        raise
                    time.sleep(pause)


def _read_search(source: Source) -> tuple[Found, list[str]]:
    for result in elements(source, "eSearchResult"):
        # It comes in an ordinary reply, and would pass for no hits.
        if error := text_of(result, "ERROR"):
            raise BusyError(f"PubMed could not search: {error}")
        remarks = [f"PubMed does not know {excerpt(words)}" for words in texts_of(result, "ErrorList/*")]
        remarks += [
            f"PubMed ignored {excerpt(words)}" for words in texts_of(result, "WarningList/QuotedPhraseNotFound")
        ]
        if (hits := text_of(result, "Count")).isdecimal():
            return Found("", text_of(result, "QueryTranslation"), int(hits), "", texts_of(result, "IdList/Id")), remarks
    raise source.error("it is not the result of a search.")


def _read_records(source: Source) -> dict[str, Document]:
    if b"<PubmedArticleSet" not in source.start:
        errors = [text_of(error) for error in elements(source, "ERROR")]
        raise BusyError(f"PubMed could not fetch the records: {' '.join(errors) or 'its reply holds none.'}")
    return {document.id.partition("v")[0]: document for _, document in pubmed_xml.read(source)}
