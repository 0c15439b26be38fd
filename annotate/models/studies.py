from typing import TYPE_CHECKING

import msgspec
from django.db import models
from django.urls import reverse

from annotate.models.fields import ValueField
from annotate.models.rounds import latest_round
from annotate.models.schemes import Attribute
from evaluation.consensus import RELIABILITY
from vocabulary.lookup import Vocabulary

if TYPE_CHECKING:
    from annotate.models import ChangeGroup, Consensus, Correction, Item, Release, Round, Run, TrainedModel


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
    # The latest guidelines, and their number.
    instructions = models.TextField()
    guideline_number = models.PositiveIntegerField(default=1)
    labels = ValueField(list[str], default=list)
    attributes = ValueField(list[Attribute], default=list)
    # Of the list task: whether the vocabulary completes what is typed, and whether titles come one by one.
    completes = models.BooleanField(default=False)
    one_at_a_time = models.BooleanField(default=False)
    practice_count = models.PositiveSmallIntegerField(default=0)
    qualifying_score = models.PositiveSmallIntegerField(default=0)
    consent = models.TextField(blank=True)
    questions = ValueField(list[Question], default=list)
    allows_nothing = models.BooleanField(default=False)
    # The cleaning rules that are switched off, and whether a cleaner's word waits for a second person's.
    cleaning_off = ValueField(list[str], default=list)
    confirms_cleaning = models.BooleanField(default=False)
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
    # Goes up as items are derived from other votes than before, which a decision or a new rule does not cause.
    votes_version = models.PositiveBigIntegerField(default=0)
    # How many fits `reliability` has stored, and the `votes_version` for which the last has been learned and applied.
    fit_number = models.PositiveIntegerField(default=0)
    fitted_for = models.PositiveBigIntegerField(default=0)

    def get_absolute_url(self) -> str:
        return reverse("study", args=[self.pk])

    @property
    def items(self) -> models.QuerySet["Item"]:
        return self.all_items.filter(position__lte=self.item_count).order_by("position")

    @property
    def current_round(self) -> "Round":
        [current] = latest_round(self.pk)
        current.study = self
        return current

    def uses_queue(self, current: "Round") -> bool:
        """Whether each item is given out and submitted by itself, instead of all of them as one survey."""
        return bool(self.task == Study.Task.SPAN or self.one_at_a_time or self.practice_count or current.overlap)

    @property
    def fresh_consensus(self) -> models.QuerySet["Consensus"]:
        """The up-to-date consensus of each item that has a vote."""
        return self.consensus.filter(fresh_for__gte=self.rules_version, voters__gt=0).order_by("position")

    @property
    def stale_consensus(self) -> models.QuerySet["Consensus"]:
        return self.consensus.filter(fresh_for__lt=self.rules_version)

    @property
    def awaits_fit(self) -> bool:
        return self.rule == RELIABILITY and self.fitted_for != self.votes_version

    @property
    def live_corrections(self) -> models.QuerySet["Correction"]:
        return self.corrections.filter(undone_at=None)

    @property
    def finished_releases(self) -> models.QuerySet["Release"]:
        """The newest first. One is numbered only when its job is done."""
        return self.releases.exclude(number=None).order_by("-number")

    @property
    def finished_runs(self) -> models.QuerySet["Run"]:
        return self.runs.exclude(number=None).order_by("-number")

    @property
    def finished_models(self) -> models.QuerySet["TrainedModel"]:
        return self.trained_models.exclude(number=None).select_related("vocabulary__stored").order_by("-number")

    @property
    def unconfirmed_corrections(self) -> models.QuerySet["Correction"]:
        return self.live_corrections.filter(confirmed_by=None) if self.confirms_cleaning else self.corrections.none()

    @property
    def open_changes(self) -> models.QuerySet["ChangeGroup"]:
        """The groups of changes that have no verdict."""
        return self.change_groups.filter(state="open").exclude(rule__in=self.cleaning_off)

    @property
    def latest_release(self) -> "Release | None":
        return self.finished_releases.first()

    @property
    def latest_run(self) -> "Run | None":
        return self.finished_runs.first()

    def open_vocabulary(self) -> Vocabulary | None:
        return self.vocabulary.opened if self.vocabulary else None
