from collections.abc import Iterator
from dataclasses import replace

import msgspec
from django.utils import timezone

from annotate.jobs.attempts import Attempt
from annotate.jobs.sweeping import delete_rows
from annotate.models import StoredResult, TaggedItems
from annotate.models.analyses import tag_key
from annotate.models.material import Choice, material_of, setting_of
from annotate.rendering.analyses import ANALYSES
from evaluation.material import StudyItem, Tags
from evaluation.splits import is_hidden

_BATCH_ROWS = 500
_BATCH_BYTES = 2_000_000


def compute_result(attempt: Attempt) -> None:
    stored = StoredResult.objects.select_related("release__study", "release__vocabulary").get(job=attempt.job)
    analysis, release = ANALYSES[stored.analysis], stored.release
    delete_rows(attempt, stored.rows.all())
    choice = Choice.numbered(release, [int(number) for number in stored.runs.split(",") if number])
    setting = setting_of(choice)
    material = material_of(choice, analysis.part_of(setting), traced=analysis.needs_traces, advance=attempt.advance)
    hidden: set[int] = set()

    def items() -> Iterator[StudyItem]:
        attempt.expect(release.summary.items, "items")
        for item in material.items():
            if is_hidden(item, material.setting):
                hidden.add(item.position)
            yield item

    result = analysis.measure(replace(material, items=items), tags := Tags())
    for batch in _tag_batches(stored, tags, hidden):
        with attempt.writing():
            TaggedItems.objects.bulk_create(batch)
    stored.content, stored.finished_at = msgspec.json.encode(result).decode(), timezone.now()
    # It may have changed since the job was asked for.
    stored.setting, stored.shape = analysis.digest_of(setting), analysis.shape
    earlier = release.results.filter(analysis=stored.analysis, runs=stored.runs, pk__lt=stored.pk)
    with attempt.finishing():
        stored.save()
        earlier.delete()


def _tag_batches(stored: StoredResult, tags: Tags, hidden: set[int]) -> Iterator[list[TaggedItems]]:
    import numpy as np

    batch, size = [], 0
    shown = np.ones(stored.release.study.item_count + 1, bool)
    shown[list(hidden)] = False
    for tag, tagged in tags.positions.items():
        positions = np.unique(np.array(tagged, "<u4"))
        positions = positions[shown[positions]]
        batch.append(TaggedItems(result=stored, key=tag_key(tag), count=len(positions), positions=positions.tobytes()))
        size += positions.nbytes
        if len(batch) == _BATCH_ROWS or size > _BATCH_BYTES:
            yield batch
            batch, size = [], 0
    yield batch
