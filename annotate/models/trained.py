from typing import Any

import msgspec
from django.db import models

from annotate.models.fields import ValueField
from annotate.models.jobs import JobResult
from recognizers.trained import TrainedOn


class TrainingChoices(msgspec.Struct, frozen=True):
    """What a model learns from, beside the rows that it points to."""

    # The study's items, without those kept for dev or test and without any answers.
    with_study_texts: bool = False
    # The name of the upload, which stays known if the upload goes.
    texts_name: str = ""
    dropped_names: tuple[str, ...] = ()


class TrainedModel(JobResult):
    """The file of a trainable recognizer. It is never changed: training again makes another."""

    study = models.ForeignKey("Study", models.CASCADE, related_name="trained_models")
    number = models.PositiveIntegerField(null=True)
    recognizer = models.CharField(max_length=100)
    # Its subset is the class of concept that the model finds, and that its runs link to.
    vocabulary = models.ForeignKey("StudyVocabulary", models.PROTECT, related_name="+")
    negatives = models.ForeignKey("StoredVocabulary", models.PROTECT, null=True, related_name="+")
    # Kept for as long as the model is, so that it can be trained again.
    texts = models.ForeignKey("Upload", models.SET_NULL, null=True, related_name="trained_models")
    choices = ValueField(TrainingChoices)

    file = models.FileField(blank=True)
    trained_on = ValueField(TrainedOn, null=True)
    # What training had to say, in the recognizer's own terms.
    report = ValueField(dict[str, Any], default=dict)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["study", "number"], name="one_model_for_each_number")]

    @property
    def name(self) -> str:
        return f"Model {self.number}"

    @property
    def is_licensed(self) -> bool:
        """The file holds the vocabularies' names."""
        return self.vocabulary.stored.licensed or bool(self.negatives and self.negatives.licensed)
