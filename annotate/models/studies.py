from typing import TYPE_CHECKING

import msgspec
from django.db import models
from django.urls import reverse

from annotate.models.fields import ValueField
from vocabulary.lookup import Vocabulary

if TYPE_CHECKING:
    from annotate.models import Consensus, Item, Round


class Question(msgspec.Struct, frozen=True):
    """A question about an annotator's background. With no choices, the answer is typed."""

    label: str
    choices: list[str] = []
    required: bool = False


class Study(models.Model):
    class Task(models.TextChoices):
        LIST = "list"
        SPAN = "span"

    name = models.CharField(max_length=200)
    task = models.CharField(max_length=10, choices=Task, default=Task.LIST)
    instructions = models.TextField()
    consent = models.TextField(blank=True)
    questions = ValueField(list[Question], default=list)
    allows_nothing = models.BooleanField(default=False)
    rule = models.CharField(max_length=20, default="half")
    vocabulary = models.ForeignKey("StudyVocabulary", models.PROTECT, null=True, related_name="+")
    is_demo = models.BooleanField(default=False)
    created_at = models.DateTimeField(auto_now_add=True)

    # Items are numbered from 1. Any beyond this count belong to an unfinished import, and are hidden.
    item_count = models.PositiveIntegerField(default=0)
    # Goes up with each change that can alter the gold.
    version = models.PositiveBigIntegerField(default=1)
    # Goes up with each change of rule or vocabulary, which makes every item's consensus stale at once.
    rules_version = models.PositiveIntegerField(default=1)

    def get_absolute_url(self) -> str:
        return reverse("study", args=[self.pk])

    @property
    def items(self) -> models.QuerySet["Item"]:
        return self.all_items.filter(position__lte=self.item_count).order_by("position")

    @property
    def current_round(self) -> "Round":
        return self.rounds.latest("number")

    @property
    def fresh_consensus(self) -> models.QuerySet["Consensus"]:
        """The up-to-date consensus of each item that has a vote."""
        return self.consensus.filter(fresh_for__gte=self.rules_version, voters__gt=0).order_by("position")

    @property
    def stale_consensus(self) -> models.QuerySet["Consensus"]:
        return self.consensus.filter(fresh_for__lt=self.rules_version)

    def open_vocabulary(self) -> Vocabulary | None:
        return self.vocabulary.opened if self.vocabulary else None
