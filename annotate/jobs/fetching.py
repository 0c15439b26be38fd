"""Asking PubMed. What it gives becomes an upload, which is previewed and imported like any other."""

from collections import Counter
from tempfile import TemporaryFile

import msgspec
from django.core.files import File

from annotate.jobs.attempts import Attempt
from annotate.models import Upload
from corpus.errors import InputError
from corpus.files import Notes
from corpus.formats import jsonl
from corpus.pubmed import PubMed, Search


def fetch_records(attempt: Attempt) -> None:
    pubmed = PubMed(notes := Notes())
    documents = pubmed.documents(
        msgspec.convert(attempt.job.arguments, Search), lambda total: attempt.expect(total, "records")
    )
    upload = Upload(study_id=attempt.job.study_id, name="PubMed")
    with TemporaryFile() as file:
        for line in jsonl.write(documents, Counter()):
            file.write(line)
            attempt.advance()
        if not file.tell():
            raise InputError(" ".join(notes))
        upload.file.save(upload.name, File(file), save=False)
    upload.searches, upload.notes = pubmed.found, list(notes)
    with attempt.finishing():
        upload.save()
