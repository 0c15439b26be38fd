"""Training a model. Another trainable recognizer is a function and a line in `_TRAINERS`."""

import secrets
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

import msgspec
from django.core.files.storage import default_storage
from django.utils import timezone

from annotate.actions.history import record_event
from annotate.actions.jobs import discard_upload
from annotate.actions.studies import lock_study, next_number
from annotate.jobs.attempts import Attempt
from annotate.jobs.compiling import compile_sources
from annotate.models import Study, TrainedModel, Upload
from annotate.models.batches import in_batches
from corpus.documents import Document
from corpus.errors import InputError
from corpus.formats.reading import read_documents
from evaluation.splits import DEV, TEST, standard_split
from recognizers import priority
from vocabulary.reading import Selection


def train_model(attempt: Attempt) -> None:
    model = TrainedModel.objects.select_related("started_by__study", "vocabulary__stored").get(job=attempt.job)
    uploads = list(Upload.objects.filter(pk__in=attempt.job.arguments.get("uploads", ())).order_by("pk"))
    if uploads:
        model.negatives = compile_sources(attempt, [upload.source() for upload in uploads], Selection())
        model.negatives.study = model.study
    model.file.name = f"models/{secrets.token_hex(16)}.model"
    path = Path(default_storage.path(model.file.name))
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        _TRAINERS[model.recognizer](attempt, model, path)
        with attempt.finishing():
            if uploads and model.negatives:
                model.negatives.save()
            model.number, model.finished_at = next_number(lock_study(model.study_id).trained_models), timezone.now()
            model.save()
            record_event(by=model.started_by, deed=f"trained the {model.recognizer} recognizer as model {model.number}")
            for upload in uploads:
                discard_upload(upload=upload)
    except BaseException:
        path.unlink(missing_ok=True)
        raise


def _train_priority(attempt: Attempt, model: TrainedModel, path: Path) -> None:
    from recognizers.priority.training import train

    trained = train(
        model.vocabulary.opened,
        negatives=model.negatives.open() if model.negatives else None,
        corpora=list(_plain_texts(model)),
        verdicts=dict.fromkeys(model.choices.dropped_names, True),
        progress=attempt,
    )
    trained.save(path)
    model.trained_on, model.report = trained.trained_on, msgspec.to_builtins(trained.report)


def _plain_texts(model: TrainedModel) -> Iterator[tuple[str, Iterable[Document]]]:
    """No mention is read, so the model can be scored against any gold."""
    if name := model.choices.texts_name:
        if model.texts is None:
            raise InputError(f"{name} is no longer on the server. Train a new model, and upload it again.")
        yield name, (Document(record.id, record.text) for record in read_documents(model.texts.source()))
    if model.choices.with_study_texts:
        yield "The study’s texts", _study_texts(model.study)


def _study_texts(study: Study) -> Iterator[Document]:
    splits = study.items.order_by().values_list("split", flat=True).distinct()
    held_out = [split for split in splits if standard_split(split) in (DEV, TEST)]
    items = study.items.filter(position__lte=study.item_count).exclude(split__in=held_out)
    for batch in in_batches(items.only("position", "text")):
        yield from (Document(str(item.position), item.text) for item in batch)


# Each writes the file, and fills in the row's `trained_on` and `report`.
_TRAINERS: dict[str, Callable[[Attempt, TrainedModel, Path], None]] = {priority.KIND: _train_priority}
