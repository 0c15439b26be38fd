from collections.abc import Iterable, Iterator

from django.db.models import F
from django.utils import timezone

from annotate.actions.history import record_event
from annotate.actions.jobs import discard_upload
from annotate.jobs.attempts import Attempt
from annotate.jobs.sweeping import delete_rows
from annotate.models import Import, Item, Study
from annotate.models.batches import insert_rows
from annotate.models.items import DETAILS
from corpus.documents import Document
from corpus.errors import InputError, excerpt
from corpus.files import Source
from corpus.formats import Reading, read_documents

_BATCH_ITEMS = 2000
_BATCH_CHARACTERS = 2_000_000


def import_texts(attempt: Attempt) -> None:
    result = Import.objects.select_related("study", "upload", "started_by").get(job=attempt.job)
    study, upload = result.study, result.upload
    if upload is None:
        raise InputError(f"{result.file_name} is no longer on the server. Upload it again.")
    # A study has one import at a time, so any hidden item was left by an attempt that is over.
    delete_rows(attempt, study.all_items.filter(position__gt=study.item_count))
    source = upload.source()
    added = 0
    for batch in new_documents(study, source, result.reading):
        rows = [
            _row(result, document, position) for position, document in enumerate(batch, study.item_count + added + 1)
        ]
        with attempt.writing():
            insert_rows(Item, rows)
        added += len(batch)
        attempt.advance(len(batch))
    if not added:
        raise source.error("it holds no text that the study does not already have.")
    with attempt.finishing():
        Study.objects.filter(pk=study.pk).update(item_count=F("item_count") + added)
        Import.objects.filter(pk=result.pk).update(
            finished_at=timezone.now(), item_count=added, notes=list(source.notes)
        )
        record_event(by=result.started_by, deed=f"imported {added:,} item{'s' * (added != 1)} from {result.file_name}")
        discard_upload(upload=upload)


def new_documents(
    study: Study, source: Source, reading: Reading, batch_items: int = _BATCH_ITEMS
) -> Iterator[list[Document]]:
    """The file's documents in batches, without those that the study already has. The preview reads these too."""
    documents = read_documents(source, reading, first_number=study.item_count + 1)
    for batch in _batches(_with_text(documents, source), batch_items):
        keys = [document.id for document in batch]
        present = (
            dict(study.items.filter(key__in=keys).order_by().values_list("key", "text")) if study.item_count else {}
        )
        for document in batch:
            if present.get(document.id, document.text) != document.text:
                raise source.error(f"the study already has another text with the id {excerpt(document.id)}.")
            if document.id in present:
                source.note(f"item {document.id} is already in the study, and was left out.")
        yield [document for document in batch if document.id not in present]


def _with_text(documents: Iterable[Document], source: Source) -> Iterator[Document]:
    told = False
    for document in documents:
        if not told and any(document.annotations.values()):
            source.note("only its texts are imported, not its annotations.")
            told = True
        if document.text.strip():
            yield document
        else:
            source.note(f"item {document.id} has no text, and was left out.")


def _batches(documents: Iterable[Document], most_items: int) -> Iterator[list[Document]]:
    batch: list[Document] = []
    characters = 0
    for document in documents:
        batch.append(document)
        characters += len(document.text)
        if len(batch) == most_items or characters >= _BATCH_CHARACTERS:
            yield batch
            batch, characters = [], 0
    if batch:
        yield batch


def _row(result: Import, document: Document, position: int) -> dict[str, object]:
    meta = dict(document.meta)
    details = {field: "" if (value := meta.pop(field, None)) is None else str(value) for field in DETAILS}
    place = {"study_id": result.study_id, "imported_in_id": result.pk, "position": position}
    return {**place, **details, "key": document.id, "text": document.text, "meta": meta}
