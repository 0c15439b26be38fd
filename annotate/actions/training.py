"""Training a recognizer's model, and running one."""

from collections.abc import Sequence

from django.db import transaction
from msgspec.structs import replace

from annotate.actions.jobs import draft_run, start_alone
from annotate.models import Job, Member, Run, StoredVocabulary, StudyVocabulary, TrainedModel, Upload
from annotate.models.trained import TrainingChoices
from recognizers import priority
from vocabulary.subsets import Subset


@transaction.atomic
def start_training(
    *,
    by: Member,
    vocabulary: StudyVocabulary,
    subset: Subset,
    negatives: StoredVocabulary | None = None,
    negative_uploads: Sequence[Upload] = (),
    texts: Upload | None = None,
    with_study_texts: bool = False,
) -> TrainedModel:
    """A Priority Model of this subset of the vocabulary's file. Uploaded negatives are compiled first."""
    return by.study.trained_models.create(
        job=start_alone(by.study, Job.Kind.TRAIN, arguments={"uploads": [upload.pk for upload in negative_uploads]}),
        started_by=by,
        recognizer=priority.KIND,
        vocabulary=StudyVocabulary.objects.create(
            study=by.study, stored=vocabulary.stored, subset=subset, overlay=vocabulary.overlay
        ),
        negatives=negatives,
        texts=texts,
        choices=TrainingChoices(with_study_texts, texts.name if texts else ""),
    )


@transaction.atomic
def train_again(*, by: Member, model: TrainedModel, dropped_names: Sequence[str]) -> TrainedModel:
    return by.study.trained_models.create(
        job=start_alone(by.study, Job.Kind.TRAIN),
        started_by=by,
        choices=replace(model.choices, dropped_names=tuple(dropped_names)),
        **{field: getattr(model, field) for field in ("recognizer", "vocabulary", "negatives", "texts")},
    )


def draft_run_of(*, model: TrainedModel) -> Run:
    file, name = model.file.name or "", model.name.lower()
    draft = draft_run(study=model.study, recognizer=model.recognizer, model=file, model_name=name)
    draft.vocabulary = model.vocabulary
    return draft
