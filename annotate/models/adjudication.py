"""What adjudicators have before them, and what they decide and say."""

from collections.abc import Mapping, Sequence
from datetime import timedelta

from django.db import models

from annotate.models.batches import insert_rows
from annotate.models.fields import ValueField
from annotate.models.studies import Study
from corpus.documents import Mention
from evaluation.adjudication import Outcome, Ruling, Seen, Verdict


class OpenDispute(models.Model):
    """An outcome that waits for a decision. These rows are derived with the consensus, to sort and count by."""

    study = models.ForeignKey("Study", models.CASCADE, related_name="open_disputes", db_index=False)
    # The item's.
    position = models.PositiveIntegerField()
    kind = models.CharField(max_length=10)
    severity = models.PositiveSmallIntegerField()
    likeness = models.BigIntegerField(null=True)

    class Meta:
        indexes = [
            models.Index(fields=["study", "position"]),
            models.Index(fields=["study", "likeness", "position"]),
            models.Index(fields=["study", "-severity", "position"]),
            models.Index(fields=["study", "kind", "-severity", "position"]),
        ]


def replace_open_disputes(study: Study, outcomes: Mapping[int, Sequence[Outcome]]) -> None:
    """Of the items at these positions."""
    study.open_disputes.filter(position__in=outcomes).delete()
    rows = [
        {
            "study_id": study.pk,
            "position": position,
            "kind": outcome.waits_as.value,
            "severity": outcome.severity,
            "likeness": outcome.dispute.likeness if outcome.dispute and not outcome.rulings else None,
        }
        for position, of_item in outcomes.items()
        for outcome in of_item
        if outcome.is_open
    ]
    for start in range(0, len(rows), 2000):
        insert_rows(OpenDispute, rows[start : start + 2000])


class Decision(models.Model):
    """An adjudicator's word on a mention. It names the mention by content, and so outlives any consensus."""

    study = models.ForeignKey("Study", models.CASCADE, related_name="decisions")
    item = models.ForeignKey("Item", models.PROTECT, related_name="decisions")
    verdict = models.CharField(max_length=10, choices=[(verdict.value, verdict.value) for verdict in Verdict])
    subject = ValueField(Mention)
    replacement = ValueField(Mention, null=True)
    seen = ValueField(Seen)
    reason = models.TextField(blank=True)
    # Shared by the decisions that one key made, which are undone together.
    step = models.UUIDField(db_index=True)
    # Of the dispute that it settled.
    likeness = models.BigIntegerField(null=True)
    made_by = models.ForeignKey("Member", models.PROTECT, related_name="decisions")
    made_at = models.DateTimeField(auto_now_add=True)
    undone_by = models.ForeignKey("Member", models.PROTECT, null=True, related_name="+", db_index=False)
    undone_at = models.DateTimeField(null=True)

    def as_ruling(self) -> Ruling:
        return Ruling(self.pk, Verdict(self.verdict), self.subject, self.replacement, self.seen)

    def step_rulings(self) -> list[Ruling]:
        """This one, and then those that the same key made in its item."""
        together = Decision.objects.filter(step=self.step, item=self.item_id).exclude(pk=self.pk).order_by("pk")
        return [decision.as_ruling() for decision in (self, *together)]


class Comment(models.Model):
    """Part of an item's discussion, which annotators never see."""

    item = models.ForeignKey("Item", models.PROTECT, related_name="comments")
    author = models.ForeignKey("Member", models.PROTECT, related_name="+")
    text = models.TextField()
    at = models.DateTimeField(auto_now_add=True)


class Seat(models.Model):
    """Where an adjudicator is working, so that the others are given other items."""

    HELD_FOR = timedelta(minutes=10)

    member = models.OneToOneField("Member", models.CASCADE, primary_key=True, related_name="+")
    position = models.PositiveIntegerField(default=0)
    taken_at = models.DateTimeField(null=True)
    # The positions of the items that they have put off.
    skipped = ValueField(list[int], default=list)
    hides_names = models.BooleanField(default=False)
