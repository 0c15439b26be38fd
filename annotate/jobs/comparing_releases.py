from django.utils import timezone

from annotate.jobs.attempts import Attempt
from annotate.jobs.sweeping import delete_rows
from annotate.models import ChangedItem, Release, ReleaseComparison
from annotate.models.batches import in_batches, insert_rows
from annotate.models.checks import ChangeCounts
from corpus.documents import Mention
from evaluation.gold_changes import GoldChanges, gold_changes

_Presence = ChangedItem.Presence


def compare_releases(attempt: Attempt) -> None:
    comparison = ReleaseComparison.objects.select_related("older__study", "newer").get(job=attempt.job)
    delete_rows(attempt, comparison.rows.all())
    study, counts = comparison.older.study, ChangeCounts()
    attempt.expect(study.item_count)
    for items in in_batches(study.items.only("position", "study")):
        between = items[0].position, items[-1].position
        before, after = _gold(comparison.older, between), _gold(comparison.newer, between)
        rows = []
        for item in items:
            presence, changes = _count(before.get(item.position), after.get(item.position), counts)
            if changes or presence != _Presence.SHARED:
                place = {"comparison_id": comparison.pk, "item_id": item.pk, "position": item.position}
                rows.append(place | {"presence": presence.value, "changes": changes})
        if rows:
            with attempt.writing():
                insert_rows(ChangedItem, rows)
        attempt.advance(len(items))
    comparison.counts, comparison.finished_at = counts, timezone.now()
    with attempt.finishing():
        comparison.save()


def _gold(release: Release, between: tuple[int, int]) -> dict[int, list[Mention]]:
    return {row.position: row.derived.gold for row in release.rows.filter(position__range=between)}


def _count(
    before: list[Mention] | None, after: list[Mention] | None, counts: ChangeCounts
) -> tuple[_Presence, GoldChanges]:
    changes = gold_changes(before or [], after or [])
    if before is None and after is not None:
        counts.new_items += 1
        return _Presence.NEW, changes
    if after is None and before is not None:
        counts.dropped_items += 1
        return _Presence.DROPPED, changes
    counts.shared_items += before is not None
    counts.changed_items += bool(changes)
    counts.added += len(changes.added)
    counts.removed += len(changes.removed)
    counts.changed += len(changes.changed)
    return _Presence.SHARED, changes
