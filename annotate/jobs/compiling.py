from collections.abc import Iterator
from pathlib import Path

from django.core.files.storage import default_storage

from annotate.actions.jobs import discard_upload
from annotate.actions.studies import adopt_vocabulary
from annotate.jobs.attempts import Attempt
from annotate.models import Member, StoredVocabulary, Upload
from vocabulary.compiler import compile_vocabulary
from vocabulary.concepts import Concept
from vocabulary.table import read_table


def compile_upload(attempt: Attempt) -> None:
    upload = Upload.objects.get(pk=attempt.job.arguments["upload"])
    source = upload.source()

    def concepts() -> Iterator[Concept]:
        for concept in read_table(source):
            attempt.advance()
            yield concept

    folder = Path(default_storage.path("vocabularies"))
    folder.mkdir(exist_ok=True)
    draft = folder / f"job-{attempt.job.pk}-{attempt.job.attempt}"
    header = compile_vocabulary(concepts(), draft)
    # Moving it into place is atomic, and harmless if the same vocabulary is already there.
    name = f"vocabularies/{header.digest}.{header.version}.vocab"
    draft.replace(default_storage.path(name))
    with attempt.finishing():
        vocabulary = StoredVocabulary.objects.create(
            study_id=upload.study_id,
            name=upload.name,
            file=name,
            digest=header.digest,
            concepts=header.concepts,
            names=header.names,
            notes=source.all_notes(),
        )
        adopt_vocabulary(by=Member.objects.get(pk=attempt.job.arguments["by"]), vocabulary=vocabulary)
        discard_upload(upload=upload)
