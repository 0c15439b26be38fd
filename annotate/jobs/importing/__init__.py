"""Bringing a file into a study: its new texts, and what its annotations are to become."""

from django.db.models import F
from django.utils import timezone
from msgspec.structs import replace

from annotate.actions.history import record_event
from annotate.actions.jobs import discard_upload
from annotate.jobs.attempts import Attempt
from annotate.jobs.importing.destinations import DESTINATIONS
from annotate.jobs.importing.matching import Arrival, arrivals
from annotate.jobs.sweeping import discard_import
from annotate.models import Import, Item, Study
from annotate.models.batches import insert_rows
from annotate.models.items import DETAILS
from corpus.documents import FAILURE
from corpus.errors import InputError
from corpus.traces import TRACE


def import_file(attempt: Attempt) -> None:
    result = Import.objects.select_related("study", "upload", "started_by__study").get(job=attempt.job)
    study, upload = result.study, result.upload
    if upload is None:
        raise InputError(f"{result.file_name} is no longer on the server. Upload it again.")
    # A study has one import at a time, so whatever is hidden was left by an attempt that is over.
    for earlier in list(study.imports.filter(finished_at=None)):
        discard_import(attempt, earlier)

    source = upload.source()
    destination = DESTINATIONS[result.becomes](attempt, result, source)
    added = 0
    reading = replace(result.reading, with_traces=result.becomes == Import.Becomes.RUN)
    for batch in arrivals(study, source, reading, annotated=result.becomes != Import.Becomes.NOTHING):
        rows = [_row(result, arrival) for arrival in batch if arrival.is_new]
        with attempt.writing():
            insert_rows(Item, rows)
        destination.add(batch)
        added += len(rows)
        attempt.advance(len(batch))
    destination.finish()

    with attempt.finishing():
        Study.objects.filter(pk=study.pk).update(item_count=F("item_count") + added)
        made = destination.publish(added)
        notes = [*upload.notes, *source.notes]
        Import.objects.filter(pk=result.pk).update(finished_at=timezone.now(), item_count=added, notes=notes)
        record_event(by=result.started_by, deed=f"imported {made} from {result.file_name}")
        discard_upload(upload=upload)


def _row(result: Import, arrival: Arrival) -> dict[str, object]:
    document, meta = arrival.document, dict(arrival.document.meta)
    row = {
        "study_id": result.study_id,
        "imported_in_id": result.pk,
        "position": arrival.position,
        "key": document.id,
        "text": document.text,
        "digest": arrival.digest,
        "meta": meta,
    }
    for field in DETAILS:
        row[field] = "" if (value := meta.pop(field, None)) is None else str(value)
    # These are facts about the file's annotations, and not about the item.
    meta.pop("voters", None)
    meta.pop(FAILURE, None)
    meta.pop(TRACE, None)
    return row
