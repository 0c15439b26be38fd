from functools import cached_property, lru_cache
from pathlib import Path

from django.db import models

from annotate.models.fields import ValueField
from vocabulary.changes import Change
from vocabulary.concepts import Origin
from vocabulary.lookup import Vocabulary
from vocabulary.overlays import NOTHING_ADDED, Overlay
from vocabulary.subsets import WHOLE, Subset

_opened = lru_cache(maxsize=4)(Vocabulary)


class StoredVocabulary(models.Model):
    """A compiled file. It is named by its content, and never changes."""

    # None for one that the operator installed for every study.
    study = models.ForeignKey("Study", models.CASCADE, null=True, related_name="+")
    name = models.CharField(max_length=255)
    file = models.FileField()
    concepts = models.PositiveIntegerField()
    names = models.PositiveIntegerField()
    origins = ValueField(list[Origin])
    licensed = models.BooleanField()
    notes = ValueField(list[str], default=list)
    created_at = models.DateTimeField(auto_now_add=True)

    @property
    def must_be_licensed(self) -> bool:
        return any(origin.licensed for origin in self.origins)

    def open(self, subset: Subset = WHOLE, overlay: Overlay = NOTHING_ADDED) -> Vocabulary:
        return _opened(Path(self.file.path), subset, overlay)


class StudyVocabulary(models.Model):
    """A file with a study's subset and overlay. A change makes a new row, so a release or a run keeps its own."""

    study = models.ForeignKey("Study", models.CASCADE, related_name="+")
    stored = models.ForeignKey(StoredVocabulary, models.PROTECT, related_name="+")
    subset = ValueField(Subset)
    overlay = ValueField(Overlay)

    @property
    def name(self) -> str:
        changes = ["a subset"] * bool(self.subset) + ["with additions"] * (self.overlay != NOTHING_ADDED)
        return f"{self.stored.name} ({', '.join(changes)})" if changes else self.stored.name

    @cached_property
    def opened(self) -> Vocabulary:
        return self.stored.open(self.subset, self.overlay)


class VocabularyMove(models.Model):
    """Another vocabulary that waits for a coordinator's word, and what it would make of the ids in use."""

    study = models.OneToOneField("Study", models.CASCADE, related_name="+")
    stored = models.ForeignKey(StoredVocabulary, models.CASCADE, related_name="+")
    ids_in_use = models.PositiveIntegerField()
    changes = ValueField(list[Change])
