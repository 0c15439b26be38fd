from django.db import models

from annotate.models.fields import ValueField
from annotate.models.jobs import JobResult
from corpus.formats.reading import Reading
from corpus.pubmed import Found


class Import(JobResult):
    class Becomes(models.TextChoices):
        """What is made of a file's annotations."""

        NOTHING = "nothing", "Nothing: take only the texts"
        ANSWERS = "answers", "Annotators’ answers"
        RELEASE = "release", "A release: they are finished gold"
        RUN = "run", "A recognizer’s run"

    study = models.ForeignKey("Study", models.CASCADE, related_name="imports")
    upload = models.ForeignKey("Upload", models.SET_NULL, null=True, related_name="imports")
    file_name = models.CharField(max_length=255)
    reading = ValueField(Reading)
    becomes = models.CharField(max_length=10, choices=Becomes, default=Becomes.NOTHING)
    # For an annotator or a recognizer that the file does not name.
    author = models.CharField(max_length=100, blank=True)
    searches = ValueField(list[Found], default=list)
    item_count = models.PositiveIntegerField(default=0)
    notes = ValueField(list[str], default=list)
