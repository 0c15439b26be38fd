"""Which of a file's documents the study already has, by id or by text. The preview and the import both ask here."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import count
from typing import NamedTuple

from msgspec.structs import replace

from annotate.models import Study
from annotate.models.batches import in_batches
from corpus.copies import attached, is_copy
from corpus.documents import Document, text_digest
from corpus.errors import excerpt
from corpus.files import Source
from corpus.formats.reading import Reading, read_documents
from corpus.sampling import Tie, ties_of

_BATCH_ITEMS = 2000
_BATCH_CHARACTERS = 2_000_000
# Other tools number their items from 1, as Goldsmith does. A PMID is longer.
_LONGEST_SERIAL = 6


class Arrival(NamedTuple):
    # With the item's own id and text, and its spans fitted to that.
    document: Document
    position: int
    digest: int
    is_new: bool


class _Known(NamedTuple):
    position: int
    key: str
    text: str
    digest: int


def arrivals(study: Study, source: Source, reading: Reading, *, annotated: bool) -> Iterator[list[Arrival]]:
    """In batches. With `annotated`, the documents that attach to the study's items come too."""
    settled = _settled_splits(study) if reading.split else None
    matcher = _Matcher(study, source, annotated)
    is_id = study.vocabulary.opened.with_id if study.vocabulary and annotated else None
    documents = read_documents(source, reading, first_number=study.item_count + 1, settled=settled, is_id=is_id)
    for batch in _batches(documents):
        yield matcher.match(batch)
    matcher.sum_up()


def _settled_splits(study: Study) -> dict[Tie, str]:
    items = (item for batch in in_batches(study.items.exclude(split=""), 2000) for item in batch)
    return {tie: item.split for item in items for tie in ties_of(item.as_document({}))}


def _batches(documents: Iterable[Document]) -> Iterator[list[Document]]:
    batch: list[Document] = []
    characters = 0
    for document in documents:
        batch.append(document)
        characters += len(document.text)
        if len(batch) == _BATCH_ITEMS or characters >= _BATCH_CHARACTERS:
            yield batch
            batch, characters = [], 0
    if batch:
        yield batch


def _is_same(document: Document, digest: int, namesake: _Known) -> bool:
    return namesake.digest == digest or not document.text or is_copy(document.text, namesake.text)


class _Matcher:
    def __init__(self, study: Study, source: Source, annotated: bool) -> None:
        self._study, self._source, self._annotated = study, source, annotated
        self._positions = count(study.item_count + 1)
        self._attached: set[int] = set()
        self._new_digests: set[int] = set()
        self._twins = 0

    def _known(self, **condition: object) -> Iterator[_Known]:
        # Asked without the positions, the database would otherwise prefer their index and read every item.
        rows = self._study.all_items.filter(**condition).values_list(*_Known._fields) if self._study.item_count else ()
        return (known for known in sorted(map(_Known._make, rows)) if known.position <= self._study.item_count)

    def match(self, documents: list[Document]) -> list[Arrival]:
        digests = [text_digest(document.text) for document in documents]
        by_key = {known.key: known for known in self._known(key__in=[document.id for document in documents])}
        by_text = defaultdict(list)
        for known in self._known(digest__in=digests):
            by_text[known.digest].append(known)

        found = []
        for document, digest in zip(documents, digests, strict=True):
            namesake, twins = by_key.get(document.id), by_text.get(digest, [])
            same = namesake if namesake and _is_same(document, digest, namesake) else None
            # Two records with ids of their own may share a title, and then both are wanted.
            if not same and (self._annotated or not self._source.has_ids):
                same = next((twin for twin in twins if twin.position not in self._attached), None)
            if same:
                found += self._attach(document, same)
            elif document.text.strip():
                self._twins += bool(twins) or digest in self._new_digests
                self._new_digests.add(digest)
                found.append(self._add(document, digest, is_taken=namesake is not None))
            else:
                self._source.note(f"item {document.id} has no text, and the study has no item with that id.")
        return found

    def _attach(self, document: Document, known: _Known) -> list[Arrival]:
        if known.position in self._attached:
            raise self._source.error(f"two of its items are the study's item {known.key}. Remove one.")
        self._attached.add(known.position)
        if not self._annotated:
            return []
        document = attached(
            document, known.text, lambda why: self._source.note(f"in the study's item {known.key}, {why}")
        )
        return [Arrival(replace(document, id=known.key), known.position, known.digest, False)]

    def _add(self, document: Document, digest: int, *, is_taken: bool) -> Arrival:
        position = next(self._positions)
        if is_taken:
            serial = document.id.partition(".")[0]
            if self._source.has_ids and not (serial.isdecimal() and len(serial) <= _LONGEST_SERIAL):
                raise self._source.error(f"the study already has another text with the id {excerpt(document.id)}.")
            self._source.note(f"the id {document.id} is another text's in the study, so this one is item-{position}.")
            document = replace(document, id=f"item-{position}")
        return Arrival(document, position, digest, True)

    def sum_up(self) -> None:
        if self._attached and not self._annotated:
            self._source.note(f"{len(self._attached):,} item(s) are already in the study, and were left out.")
        if self._twins:
            self._source.note(f"{self._twins:,} item(s) have the same text as another, and were kept.")
