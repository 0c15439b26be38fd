"""Starting a job is inserting its row. The dispatcher does the rest."""

import zipfile
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryFile

import msgspec
from django.core.files import File
from django.db import transaction
from django.db.models import Q

from annotate.actions.analyses import start_analyses
from annotate.actions.history import record_event
from annotate.actions.studies import lock_study
from annotate.models import Export, Import, Job, Member, Release, Run, StoredVocabulary, Study, Upload
from annotate.models.exports import ExportChoices
from annotate.models.material import Choice
from corpus.archives import refuse_above
from corpus.errors import InputError, choose
from corpus.formats.reading import Reading
from corpus.limits import UPLOAD_BYTES
from corpus.pubmed import Search
from recognizers import all_options, offered
from vocabulary.adjustments import Adjustments
from vocabulary.publishers import PUBLICATIONS
from vocabulary.reading import Selection

ITEMS_IN_A_CHUNK = 25_000


def store_upload(*, by: Member, file: "File[bytes]") -> Upload:
    upload = Upload.objects.create(study=by.study, name=Path(file.name or "upload").name[-255:], file=file)
    try:
        refuse_above(upload.source(), UPLOAD_BYTES)
    except InputError:
        discard_upload(upload=upload)
        raise
    return upload


def store_uploads_together(*, by: Member, files: Sequence["File[bytes]"]) -> Upload:
    """As one zip, because an annotation file needs its text beside it."""
    names = [Path(file.name or "upload").name for file in files]
    if len(set(names)) < len(names):
        raise InputError("Two of the files have the same name. Zip their folders, and upload that.")
    with TemporaryFile() as packed:
        with zipfile.ZipFile(packed, "w") as archive:
            for name, file in zip(names, files, strict=True):
                with archive.open(name, "w", force_zip64=True) as member:
                    member.writelines(file.chunks())
        return store_upload(by=by, file=File(packed, f"{len(files)} files.zip"))


def discard_upload(*, upload: Upload) -> None:
    Upload.objects.filter(pk=upload.pk).delete()
    transaction.on_commit(lambda: upload.file.delete(save=False))


def start_alone(study: Study, kind: Job.Kind, **fields: object) -> Job:
    """Within a transaction. It also makes a second click on the same button harmless."""
    lock_study(study.pk)
    if study.jobs.filter(kind=kind, state__in=Job.ACTIVE).exists():
        raise InputError(f"{kind.label} is already under way. Wait for it to finish, or cancel it.")
    return Job.objects.create(study=study, kind=kind, **fields)


@transaction.atomic
def start_import(
    *, by: Member, upload: Upload, reading: Reading, becomes: str = Import.Becomes.NOTHING, author: str = ""
) -> Import:
    job = start_alone(by.study, Job.Kind.IMPORT)
    origin = {"upload": upload, "file_name": upload.name, "searches": upload.searches}
    return by.study.imports.create(job=job, started_by=by, reading=reading, becomes=becomes, author=author, **origin)


@transaction.atomic
def start_fetching(*, by: Member, search: Search) -> Job:
    return start_alone(by.study, Job.Kind.FETCH, arguments=msgspec.to_builtins(search))


@transaction.atomic
def start_export(*, by: Member, choices: ExportChoices) -> Export:
    return by.study.exports.create(job=start_alone(by.study, Job.Kind.EXPORT), started_by=by, choices=choices)


@transaction.atomic
def start_compiling(*, by: Member, uploads: Sequence[Upload], selection: Selection | None = None) -> Job:
    arguments = {"by": by.pk, "uploads": [upload.pk for upload in uploads], "selection": selection or Selection()}
    return start_alone(by.study, Job.Kind.COMPILE, arguments=arguments)


@transaction.atomic
def start_download(*, by: Member, publication: str) -> Job:
    title = choose(PUBLICATIONS, publication, "downloadable vocabulary").title
    record_event(by=by, deed=f"accepted the terms of {title}")
    return start_alone(by.study, Job.Kind.COMPILE, arguments={"by": by.pk, "publication": publication.lower()})


@transaction.atomic
def start_reusing(*, by: Member, stored: StoredVocabulary) -> Job:
    return start_alone(by.study, Job.Kind.COMPILE, arguments={"by": by.pk, "stored": stored.pk})


@transaction.atomic
def start_comparing(*, by: Member) -> Job:
    return start_alone(by.study, Job.Kind.COMPARE)


@transaction.atomic
def start_release(*, by: Member) -> Release:
    study = lock_study(by.study_id)
    if not study.fresh_consensus.exists() and not study.stale_consensus.exists():
        raise InputError("There is nothing to freeze: no included annotator has submitted the survey.")
    if same := study.releases.filter(study_version=study.version, number__isnull=False).first():
        raise InputError(f"Nothing has changed since release {same.number}.")
    return study.releases.create(job=start_alone(study, Job.Kind.FREEZE), started_by=by)


def draft_run(*, study: Study, recognizer: str, model: str = "", model_name: str = "") -> Run:
    """An unsaved run with the recognizer's defaults. `model` is the name in storage of a trained one's file."""
    method = choose(offered(), recognizer, "recognizer")
    if not study.item_count or not (study.vocabulary or method.program):
        raise InputError("A recognizer needs texts and a vocabulary. Add both first.")
    if method.claims_model and not model:
        raise InputError(f"The {recognizer} recognizer needs a model. Train one first.")
    return Run(
        study=study,
        recognizer=recognizer.lower(),
        options=all_options(recognizer, {}),
        adjustments=Adjustments(method.threshold),
        model=model,
        model_name=model_name,
        vocabulary=study.vocabulary,
        item_count=study.item_count,
    )


def redraft_run(*, run: Run) -> Run:
    """An unsaved run that will apply its adjustments to all that this one found."""
    kept = ("study", "recognizer", "options", "adjustments", "model_name", "vocabulary", "item_count")
    return Run(based_on=run, model=run.model.name, **{field: getattr(run, field) for field in kept})


@transaction.atomic
def start_run(*, by: Member, draft: Run) -> Run:
    job = start_alone(by.study, Job.Kind.RUN, state=Job.State.WAITING, total=draft.item_count)
    chunks = [
        {"first": first, "last": min(first + ITEMS_IN_A_CHUNK - 1, draft.item_count)}
        for first in range(1, draft.item_count + 1, ITEMS_IN_A_CHUNK)
    ]
    Job.objects.bulk_create(Job(study=by.study, parent=job, kind=Job.Kind.RUN_CHUNK, arguments=one) for one in chunks)
    draft.job, draft.started_by = job, by
    draft.save()
    return draft


def report_on_latest(*, by: Member) -> None:
    """Have the results ready before anyone asks. Call this while holding the study's lock."""
    if release := by.study.latest_release:
        start_analyses(by=by, choice=Choice(release, tuple(by.study.finished_runs[:1])))


def cancel_job(*, job: Job) -> None:
    """A worker that is in the middle of it can write nothing more."""
    Job.objects.filter(Q(pk=job.pk) | Q(parent=job), state__in=Job.ACTIVE).update(state=Job.State.CANCELLED)
