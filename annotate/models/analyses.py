"""The stored result of an analysis, and the items behind its figures."""

import struct
from hashlib import blake2b

from django.db import models
from django.db.models.functions import Substr

from annotate.models.jobs import JobResult

_POSITION_BYTES = 4


def tag_key(tag: str) -> str:
    """A tag may hold users' text of any length. This stands for it in an index and an address."""
    return blake2b(tag.encode(), digest_size=10).hexdigest()


class StoredResult(JobResult):
    study = models.ForeignKey("Study", models.CASCADE, related_name="results")
    analysis = models.CharField(max_length=40)
    release = models.ForeignKey("Release", models.PROTECT, related_name="results")
    # The numbers of the runs that it read, such as "1,3".
    runs = models.CharField(max_length=200, blank=True)
    # Digests of the result's type, and of the setting that it read. With another setting it is stale.
    shape = models.CharField(max_length=32)
    setting = models.CharField(max_length=32)
    # The result as JSON.
    content = models.TextField(blank=True)

    def count_of(self, key: str) -> int:
        return self.rows.filter(key=key).values_list("count", flat=True).first() or 0

    def positions_of(self, key: str, start: int, count: int) -> tuple[int, ...]:
        """Some of a tag's items, without reading the rest."""
        part = Substr(
            "positions", start * _POSITION_BYTES + 1, count * _POSITION_BYTES, output_field=models.BinaryField()
        )
        packed = self.rows.filter(key=key).values_list(part, flat=True).first() or b""
        return struct.unpack(f"<{len(packed) // _POSITION_BYTES}I", packed)


class TaggedItems(models.Model):
    result = models.ForeignKey(StoredResult, models.CASCADE, related_name="rows", db_index=False)
    key = models.CharField(max_length=20)
    count = models.PositiveIntegerField()
    # In order, as little-endian 32-bit numbers.
    positions = models.BinaryField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["result", "key"], name="each_tag_once_in_a_result")]
