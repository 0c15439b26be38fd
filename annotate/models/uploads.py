import secrets
from pathlib import Path

from django.db import models

from annotate.models.fields import ValueField
from corpus.files import Source
from corpus.pubmed import Found


def _unguessable_name(upload: "Upload", name: str) -> str:
    return f"uploads/{secrets.token_hex(16)}"


class Upload(models.Model):
    """A file as it arrived. It is kept only until a job has read it, or until it is clearly abandoned."""

    study = models.ForeignKey("Study", models.CASCADE, related_name="uploads")
    name = models.CharField(max_length=255)
    file = models.FileField(upload_to=_unguessable_name)
    # Of records that were fetched from PubMed.
    searches = ValueField(list[Found], default=list)
    notes = ValueField(list[str], default=list)
    created_at = models.DateTimeField(auto_now_add=True)

    def source(self) -> Source:
        return Source(Path(self.file.path), self.name)
