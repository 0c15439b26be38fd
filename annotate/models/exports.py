import msgspec
from django.db import models

from annotate.models.fields import ValueField
from annotate.models.jobs import JobResult


class ExportChoices(msgspec.Struct, frozen=True):
    # "gold", "typed", "cleaned" or "run".
    content: str
    # That of the release or the run. None is the study as it stands.
    number: int | None
    format: str
    with_texts: bool = True
    with_names: bool = False
    annotator: str = ""

    @property
    def title(self) -> str:
        if self.content == "run":
            return f"Run {self.number}"
        answers = f"{self.annotator or 'Answers'}, {'as typed' if self.content == 'typed' else 'cleaned'}"
        if self.number is None:
            return "The consensus" if self.content == "gold" else answers
        return f"Release {self.number}: {'gold' if self.content == 'gold' else answers}"


class Export(JobResult):
    """A file to download. It is kept for a day."""

    study = models.ForeignKey("Study", models.CASCADE, related_name="exports")
    choices = ValueField(ExportChoices)
    file = models.FileField()
    item_count = models.PositiveIntegerField(default=0)
    mention_count = models.PositiveBigIntegerField(default=0)
    # What the format could not hold, counted by kind.
    left_out = ValueField(dict[str, int], default=dict)
