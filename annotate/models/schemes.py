"""What annotators are asked to do."""

import msgspec
from django.db import models


class Attribute(msgspec.Struct, frozen=True):
    """With no choices, it is there or it is not."""

    name: str
    choices: list[str] = []

    @property
    def values(self) -> list[str | bool]:
        return [*self.choices] or [True]


class Guideline(models.Model):
    """One version of a study's instructions, in Markdown. It never changes."""

    study = models.ForeignKey("Study", models.CASCADE, related_name="guidelines")
    number = models.PositiveIntegerField()
    text = models.TextField()
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["study", "number"], name="one_guideline_for_each_number")]
