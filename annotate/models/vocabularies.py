from functools import lru_cache
from pathlib import Path

from django.db import models

from annotate.models.fields import ValueField
from vocabulary.compiled import Vocabulary

_opened = lru_cache(maxsize=4)(Vocabulary)


class StoredVocabulary(models.Model):
    """A compiled vocabulary. Its file is named by its content, and never changes."""

    study = models.ForeignKey("Study", models.CASCADE, related_name="+")
    name = models.CharField(max_length=255)
    file = models.FileField()
    digest = models.CharField(max_length=64)
    concepts = models.PositiveIntegerField()
    names = models.PositiveIntegerField()
    notes = ValueField(list[str], default=list)
    created_at = models.DateTimeField(auto_now_add=True)

    def open(self) -> Vocabulary:
        return _opened(Path(self.file.path))
