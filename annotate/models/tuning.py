"""What people decide in tuning: the blocks that they approve, and the settings that they freeze."""

from dataclasses import dataclass
from hashlib import blake2b

import msgspec
from django.db import models

from annotate.models.fields import ValueField
from annotate.models.runs import Run
from annotate.models.studies import Study
from vocabulary.adjustments import Adjustments


class ApprovedBlock(models.Model):
    """It holds for every run, in one genre."""

    study = models.ForeignKey("Study", models.CASCADE, related_name="blocks")
    genre = models.TextField(blank=True)
    concept = models.TextField()
    # Empty to block the concept whatever its words.
    words = models.TextField(blank=True)


class FrozenSettings(models.Model):
    """A study's first row uncovers its test results. Whatever differs from that row is post hoc."""

    study = models.ForeignKey("Study", models.CASCADE, related_name="frozen_settings")
    created_at = models.DateTimeField(auto_now_add=True)
    # By `signature_of` each run, and then by genre. A genre that is absent keeps the run's own adjustments.
    runs = ValueField(dict[str, dict[str, Adjustments]])
    clusters = ValueField(list[tuple[str, ...]])


def signature_of(run: Run) -> str:
    """Equal for runs that would give the same output, so that running again on new test items changes nothing."""
    used = run.vocabulary
    vocabulary = used and (used.stored_id, used.subset, used.overlay.concepts)
    # Of output that was imported, nobody knows how it was made.
    made = (run.recognizer, run.options, run.model.name or "") if run.options is not None else run.pk
    content = msgspec.json.encode((made, vocabulary, run.adjustments), order="deterministic")
    return blake2b(content, digest_size=16).hexdigest()


@dataclass(frozen=True)
class Decided:
    """Where a study's tuning stands."""

    clusters: list[tuple[str, ...]]
    blocks: dict[str, Adjustments]
    first: FrozenSettings | None
    latest: FrozenSettings | None

    @classmethod
    def of(cls, study: Study) -> "Decided":
        approved = list(study.blocks.order_by("pk"))
        blocks = {
            genre: Adjustments(
                blocked=tuple(block.concept for block in approved if block.genre == genre and not block.words),
                blocked_pairs=tuple(
                    (block.words, block.concept) for block in approved if block.genre == genre and block.words
                ),
            )
            for genre in sorted({block.genre for block in approved})
        }
        clusters = list(study.vocabulary.overlay.clusters) if study.vocabulary else []
        first = study.frozen_settings.order_by("pk").first()
        return cls(clusters, blocks, first, first and study.frozen_settings.latest("pk"))

    def frozen_for(self, run: Run) -> dict[str, Adjustments] | None:
        return self.latest.runs.get(signature_of(run)) if self.latest else None

    def post_hoc(self, run: Run) -> str:
        if not self.first:
            return ""
        if (at_first := self.first.runs.get(signature_of(run))) is None:
            return "it was set up"
        if self.frozen_for(run) != at_first:
            return "its settings were changed"
        return "the clusters were changed" if set(self.clusters) != set(self.first.clusters) else ""
