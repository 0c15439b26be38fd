from pathlib import Path

from django.db import models

from annotate.models.fields import ValueField
from annotate.models.jobs import JobResult
from corpus.documents import Mention
from corpus.traces import Trace
from recognizers import RECOGNIZERS, make_recognizer, methods
from recognizers.interface import Outcome, Recognizer, Switch
from vocabulary.adjustments import Adjuster, Adjustments
from vocabulary.lookup import Vocabulary


class Run(JobResult):
    """One recognizer's output on the items that the study had when it started. It is never changed."""

    study = models.ForeignKey("Study", models.CASCADE, related_name="runs")
    number = models.PositiveIntegerField(null=True)
    recognizer = models.CharField(max_length=100)
    # Every switch of the recognizer. None for output that was imported, and so cannot be made again.
    options = ValueField(dict[str, bool], null=True)
    # Of a trained recognizer: its stored file, and what people call it.
    model = models.FileField(blank=True)
    model_name = models.CharField(max_length=255, blank=True)
    vocabulary = models.ForeignKey("StudyVocabulary", models.PROTECT, null=True, related_name="+")
    adjustments = ValueField(Adjustments, default=Adjustments)
    # The run whose output this one adjusts anew, instead of running the recognizer.
    based_on = models.ForeignKey("self", models.PROTECT, null=True, related_name="+")

    item_count = models.PositiveIntegerField(default=0)
    # Those that pass the adjustments, and those that do not.
    mention_count = models.PositiveBigIntegerField(default=0)
    held_back_count = models.PositiveBigIntegerField(default=0)
    failed_count = models.PositiveIntegerField(default=0)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["study", "number"], name="one_run_for_each_number")]

    @property
    def switches(self) -> dict[str, bool]:
        """The options, under the titles that the pages give them."""
        titles = {switch.name: switch.title for switch in self._known_switches}
        return {titles.get(name, name): is_on for name, is_on in (self.options or {}).items()}

    @property
    def changed_settings(self) -> list[str]:
        """What tells it from the recognizer's other runs, in a few words each."""
        options, given = self.options or {}, self.adjustments
        changed = [switch for switch in self._known_switches if options.get(switch.name) is (not switch.default)]
        words = [self.model_name, *(f"{'not ' * switch.default}{switch.title.lower()}" for switch in changed)]
        words.append(f"threshold {given.threshold:g}" * bool(given.threshold))
        words += ["some types" * bool(given.types), "with blocks" * bool(given.blocked or given.blocked_pairs)]
        return list(filter(None, words))

    @property
    def _known_switches(self) -> tuple[Switch, ...]:
        return RECOGNIZERS[self.recognizer].switches if self.recognizer in RECOGNIZERS else ()

    @property
    def can_be_tried(self) -> bool:
        """Whether its recognizer can be run again here, and so explain itself."""
        return self.options is not None and self.recognizer in methods() and not methods()[self.recognizer].program

    def open_vocabulary(self) -> Vocabulary | None:
        return self.vocabulary.opened if self.vocabulary else None

    def make_recognizer(self) -> Recognizer:
        model = Path(self.model.path) if self.model else None
        return make_recognizer(self.recognizer, self.open_vocabulary(), self.options or {}, model)

    def make_adjuster(self) -> Adjuster:
        return Adjuster(self.adjustments, self.open_vocabulary())


class RunItem(models.Model):
    run = models.ForeignKey(Run, models.CASCADE, related_name="rows", db_index=False)
    item = models.ForeignKey("Item", models.PROTECT, related_name="+")
    position = models.PositiveIntegerField()
    # Those that pass the adjustments. Scores, exports and counts use only these.
    mentions = ValueField(list[Mention])
    # All that was found, where the adjustments changed it.
    unadjusted = ValueField(list[Mention], null=True)
    # Why there is no answer. Such an item is never scored.
    failure = models.TextField(blank=True)
    # Only another program's. Our own recognizers explain themselves on request.
    trace = ValueField(Trace, null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["run", "position"], name="each_item_once_in_a_run")]
        indexes = [models.Index(fields=["run", "position"], condition=~models.Q(failure=""), name="failed_run_items")]

    @staticmethod
    def values_of(outcome: Outcome, passing: list[Mention]) -> dict[str, object]:
        unadjusted = None if passing == outcome.mentions else outcome.mentions
        return {"mentions": passing, "unadjusted": unadjusted, "failure": outcome.failure, "trace": outcome.trace}

    @property
    def outcome(self) -> Outcome:
        return Outcome(self.unadjusted or self.mentions, self.failure, self.trace)
