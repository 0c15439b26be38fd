from typing import Any, NamedTuple

from django.db import models

from annotate.models.fields import ValueField
from corpus.documents import Answers, Document, Mention
from corpus.limits import NAME_CHARACTERS

DETAILS = ("group", "genre", "split")


class ItemContent(NamedTuple):
    """What a file holds of an item. It is several times as quick to read as the whole row."""

    key: str
    text: str
    meta: dict[str, Any]
    group: str
    genre: str
    split: str

    def as_document(self, annotations: Answers, **meta: object) -> Document:
        details = {field: value for field in DETAILS if (value := getattr(self, field))}
        return Document(self.key, self.text, self.meta | details | meta, annotations)

    def with_gold(self, gold: list[Mention], voters: int) -> Document:
        return self.as_document({"gold": gold}, **({"voters": voters} if voters else {}))


class Item(models.Model):
    """One title, query, sentence or abstract. Its text never changes."""

    study = models.ForeignKey("Study", models.CASCADE, related_name="all_items", db_index=False)
    imported_in = models.ForeignKey("Import", models.CASCADE, related_name="rows")
    position = models.PositiveIntegerField()
    # Its id in files, such as a PMID.
    key = models.CharField(max_length=NAME_CHARACTERS)
    text = models.TextField()
    # `corpus.documents.text_digest`, by which an import finds the item without its id.
    digest = models.BigIntegerField()
    group = models.CharField(max_length=NAME_CHARACTERS, blank=True)
    genre = models.CharField(max_length=NAME_CHARACTERS, blank=True)
    split = models.CharField(max_length=NAME_CHARACTERS, blank=True)
    meta = ValueField(dict[str, Any], default=dict)

    class Meta:
        # Only one index begins with the study, or PostgreSQL might seek a position in a new study through another.
        indexes = [models.Index(fields=["digest", "study"])]
        constraints = [
            models.UniqueConstraint(fields=["study", "position"], name="one_item_in_each_position"),
            models.UniqueConstraint(fields=["key", "study"], name="one_item_for_each_id"),
        ]

    @property
    def content(self) -> ItemContent:
        return ItemContent(self.key, self.text, self.meta, self.group, self.genre, self.split)

    def as_document(self, annotations: Answers, **meta: object) -> Document:
        return self.content.as_document(annotations, **meta)
