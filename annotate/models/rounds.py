"""A round's items, and who is to answer each."""

from datetime import timedelta
from typing import TYPE_CHECKING

import msgspec
from django.db import models

from annotate.models.fields import ValueField
from annotate.models.prepared import prepared
from corpus.documents import Mention

if TYPE_CHECKING:
    from annotate.models import Answer, Item

PRACTICE_ROUND = 0
# An item that its annotator has not touched for this long goes back to the pool.
ABANDONED_AFTER = timedelta(hours=24)


class Cursor(msgspec.Struct, frozen=True):
    """A place in a round's items. Those from `low` up to `high` are one shuffle, so later imports disturb nothing."""

    taken: int = 0
    low: int = 0
    high: int = 0


class Round(models.Model):
    class Scope(models.TextChoices):
        ALL = "all"
        UNANSWERED = "unanswered"
        CHOSEN = "chosen"

    study = models.ForeignKey("Study", models.CASCADE, related_name="rounds")
    number = models.PositiveSmallIntegerField()
    scope = models.CharField(max_length=10, choices=Scope, default=Scope.ALL)
    # How many items were chosen, or how many of the study's are passed over as already answered.
    scope_count = models.PositiveIntegerField(default=0)
    # The annotators who were excluded when it began. What only they answered counts as unanswered.
    disregarded = ValueField(list[int], default=list)
    # How many annotators each item goes to. None is everyone.
    overlap = models.PositiveSmallIntegerField(null=True)
    # With an overlap of one, the percentage of items that go to two.
    doubled = models.PositiveSmallIntegerField(default=0)
    shuffled = models.BooleanField(default=False)
    # The next item that nobody has been given.
    cursor = ValueField(Cursor, default=Cursor)
    closed_at = models.DateTimeField(null=True)
    # The gold that its annotators may compare their answers with.
    feedback = models.ForeignKey("Release", models.RESTRICT, null=True, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["study", "number"], name="one_round_for_each_number")]

    @property
    def places(self) -> int:
        return self.scope_count if self.scope == Round.Scope.CHOSEN else self.study.item_count

    @property
    def size(self) -> int:
        return self.places - self.scope_count * (self.scope == Round.Scope.UNANSWERED)

    @property
    def size_without_practice(self) -> int:
        return self.size - (self.items.filter(practice__isnull=False).count() if self.study.practice_count else 0)

    @property
    def items(self) -> models.QuerySet["Item"]:
        if self.scope == Round.Scope.CHOSEN:
            return self.study.items.filter(pk__in=self.chosen.values("item"))
        if self.scope == Round.Scope.ALL:
            return self.study.items
        return self.study.items.exclude(models.Exists(self.earlier_answers.filter(item=models.OuterRef("pk"))))

    @property
    def earlier_answers(self) -> models.QuerySet["Answer"]:
        before = {"round__study": self.study_id, "round__number__range": (1, self.number - 1)}
        return self.answers.model.objects.filter(submitted__isnull=False, **before).exclude(
            annotator__in=self.disregarded
        )

    def wanted(self, place: int) -> int:
        """The doubled items are spread evenly, so that agreement is known from the start."""
        return (self.overlap or 0) + ((place + 1) * self.doubled // 100 > place * self.doubled // 100)


@prepared
def latest_round(study: int) -> models.QuerySet[Round]:
    return Round.objects.filter(study=study).order_by("-number")[:1]


class ChosenItem(models.Model):
    round = models.ForeignKey(Round, models.CASCADE, related_name="chosen", db_index=False)
    place = models.PositiveIntegerField()
    item = models.ForeignKey("Item", models.PROTECT, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["round", "place"], name="one_item_in_each_place")]


class Stint(models.Model):
    """One annotator's way through one round."""

    round = models.ForeignKey(Round, models.CASCADE, related_name="stints", db_index=False)
    annotator = models.ForeignKey("Member", models.CASCADE, related_name="stints")
    cursor = ValueField(Cursor, default=Cursor)
    # For each other annotator, how many of the items that they began this one has joined.
    partners = ValueField(dict[int, int], default=dict)
    done = models.PositiveIntegerField(default=0)
    # There was nothing for them when they last asked.
    finished = models.BooleanField(default=False)
    seen_at = models.DateTimeField(auto_now=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["round", "annotator"], name="one_stint_each")]


class Opening(models.Model):
    """An answer that an item still needs. Items that nobody has begun have none, so the pool stays small."""

    round = models.ForeignKey(Round, models.CASCADE, related_name="openings", db_index=False)
    item = models.ForeignKey("Item", models.PROTECT, related_name="+")
    # Who began the item or, with `replaces`, who gave it up.
    first = models.ForeignKey("Member", models.CASCADE, related_name="+", db_index=False)
    replaces = models.BooleanField(default=False)

    class Meta:
        indexes = [models.Index(fields=["round", "first", "id"])]


class PracticeItem(models.Model):
    """An item whose gold annotators are shown, and which is therefore given to nobody as real work."""

    study = models.ForeignKey("Study", models.CASCADE, related_name="practice")
    item = models.OneToOneField("Item", models.PROTECT, related_name="practice")
    gold = ValueField(list[Mention])
