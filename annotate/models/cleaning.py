"""What cleaners decided, and the index by which a decision finds its items."""

from hashlib import blake2b

from django.db import models

from annotate.models.fields import ValueField
from annotate.models.members import Member
from evaluation import cleaning
from evaluation.cleaning import Deed

KEY_LENGTH = 16


def short_key(key: str) -> str:
    """A `Step.key`, as it is stored and put in addresses."""
    return blake2b(key.encode(), digest_size=KEY_LENGTH // 2).hexdigest()


def _name(member: Member | None) -> str:
    return member.user.name if member and member.user else ""


class Correction(models.Model):
    """A verdict on a rule's change, or an edit by hand. It names its subject by content, and is never deleted."""

    study = models.ForeignKey("Study", models.CASCADE, related_name="corrections", db_index=False)
    # None means throughout the study.
    item = models.ForeignKey("Item", models.PROTECT, null=True, related_name="corrections")
    key = models.CharField(max_length=KEY_LENGTH)
    deed = models.CharField(max_length=10, choices=[(deed.value, deed.value) for deed in Deed])
    # Empty for an edit by hand.
    rule = models.CharField(max_length=20, blank=True)
    before = models.TextField()
    after = ValueField(list[str])
    made_by = models.ForeignKey("Member", models.PROTECT, related_name="+")
    made_at = models.DateTimeField(auto_now_add=True)
    confirmed_by = models.ForeignKey("Member", models.PROTECT, null=True, related_name="+")
    undone_at = models.DateTimeField(null=True)
    # The study's `version` once this was last made, confirmed or undone.
    changed_in = models.PositiveBigIntegerField()

    class Meta:
        indexes = [
            models.Index(fields=["study", "key"]),
            models.Index(fields=["study", "changed_in"]),
        ]
        constraints = [
            models.UniqueConstraint(
                fields=["study", "key"],
                condition=models.Q(undone_at=None) & ~models.Q(rule=""),
                name="one_verdict_each",
            ),
            models.CheckConstraint(
                condition=~models.Q(confirmed_by=models.F("made_by")), name="nobody_confirms_their_own"
            ),
        ]

    @property
    def made_by_name(self) -> str:
        return _name(self.made_by)

    def as_value(self, *, needs_confirming: bool) -> cleaning.Correction:
        return cleaning.Correction(
            self.pk,
            Deed(self.deed),
            self.after,
            self.made_by_name,
            _name(self.confirmed_by),
            waiting=needs_confirming and not self.confirmed_by_id,
            in_one_item=self.item_id is not None,
        )


class ChangeGroup(models.Model):
    """The identical changes that a rule offers in a study, counted. It is derived, and stays when they are gone."""

    class State(models.TextChoices):
        OPEN = "open"
        REVIEWED = "reviewed"

    study = models.ForeignKey("Study", models.CASCADE, related_name="change_groups", db_index=False)
    key = models.CharField(max_length=KEY_LENGTH)
    rule = models.CharField(max_length=20)
    before = models.TextField()
    after = ValueField(list[str])
    doubt = models.TextField(blank=True)
    # One change may be safe in one item and doubtful in another.
    safe_lines = models.PositiveIntegerField(default=0)
    doubtful_lines = models.PositiveIntegerField(default=0)
    # Whether it has a verdict.
    state = models.CharField(max_length=10, choices=State, default=State.OPEN)

    class Meta:
        indexes = [
            models.Index(fields=["study", "state", "-safe_lines", "id", "rule"]),
            models.Index(fields=["study", "state", "-doubtful_lines", "id", "rule"]),
        ]
        constraints = [models.UniqueConstraint(fields=["study", "key"], name="one_group_for_each_change")]

    @property
    def lines(self) -> int:
        return self.safe_lines + self.doubtful_lines


class ChangePlace(models.Model):
    """An item in which a group's change is offered."""

    study = models.ForeignKey("Study", models.CASCADE, related_name="change_places", db_index=False)
    item = models.ForeignKey("Item", models.CASCADE, related_name="+")
    position = models.PositiveIntegerField()
    key = models.CharField(max_length=KEY_LENGTH)
    safe_lines = models.PositiveIntegerField()
    doubtful_lines = models.PositiveIntegerField()

    class Meta:
        indexes = [models.Index(fields=["study", "key", "position"])]


class ItemPhrases(models.Model):
    """The keys of an item's phrases. Only an edit throughout the study looks for one, so a scan will do."""

    item = models.OneToOneField("Item", models.CASCADE, primary_key=True, related_name="+")
    study = models.ForeignKey("Study", models.CASCADE, related_name="item_phrases")
    keys = models.TextField()
