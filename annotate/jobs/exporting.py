import secrets
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

from django.core.files.storage import default_storage
from django.utils import timezone

from annotate.actions.history import record_event
from annotate.jobs.attempts import Attempt
from annotate.jobs.fitting import refresh_gold
from annotate.models import Export, Study
from annotate.models.contents import documents_for
from corpus.documents import Document
from corpus.errors import InputError
from corpus.formats.checks import mentions_lost
from corpus.formats.writing import WRITERS, write_documents

_MOST_TRIES = 3


def write_export(attempt: Attempt) -> None:
    export = Export.objects.select_related("started_by").get(job=attempt.job)
    choices = export.choices
    export.file.name = f"exports/{secrets.token_hex(16)}{WRITERS[choices.format].extensions[0]}"
    path = Path(default_storage.path(export.file.name))
    path.parent.mkdir(parents=True, exist_ok=True)
    counts: Counter[str] = Counter()

    def counted(documents: Iterable[Document]) -> Iterator[Document]:
        counts.clear()
        attempt.expect(None, "items")
        for document in documents:
            counts["items"] += 1
            counts["mentions"] += sum(map(len, document.annotations.values()))
            attempt.advance()
            yield document
        if not counts:
            raise InputError(
                "There is nothing to export: no included annotator has submitted, and drafts do not count."
            )

    try:
        for _ in range(_MOST_TRIES):
            study = refresh_gold(attempt) if choices.number is None else export.study
            export.left_out = write_documents(counted(documents_for(study, choices)), path, choices.format)
            # Unlike a release or a run, the study can change while it is read, and a stale item would be missing.
            if choices.number is not None or Study.objects.filter(pk=study.pk, version=study.version).exists():
                break
        else:
            raise InputError("Answers or decisions kept changing during the export. Freeze a release, and export that.")
        export.item_count, export.mention_count = counts["items"], counts["mentions"] - mentions_lost(export.left_out)
        export.finished_at = timezone.now()
        with attempt.finishing():
            export.save()
            record_event(by=export.started_by, deed=f"exported “{choices.title}” as {WRITERS[choices.format].title}")
    except BaseException:
        path.unlink(missing_ok=True)
        raise
