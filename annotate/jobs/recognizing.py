"""A run: many chunks, and then the job that shows it."""

import time
from collections import Counter
from collections.abc import Callable, Iterable
from functools import partial

from django.utils import timezone

from annotate.actions.history import record_event
from annotate.actions.jobs import report_on_latest
from annotate.actions.studies import lock_study, next_number
from annotate.jobs.attempts import Attempt
from annotate.jobs.sweeping import delete_rows
from annotate.models import Item, Job, Run, RunItem
from annotate.models.batches import insert_rows
from corpus.errors import InputError
from recognizers.interface import Outcome, Recognizer
from recognizers.outcomes import outcomes

# Each chunk has a process of its own, and a recognizer is several times slower until its caches fill. So chunks are
# large, and one that takes this long leaves its rest to new ones, which lets other jobs in between.
_CHUNK_SECONDS = 10.0
_FIRST_READ = 50
_MOST_READ = 2000
_COUNTS = ("mention_count", "held_back_count", "failed_count")

# For a range of positions: each item's id, its position and its outcome.
_Source = Callable[[tuple[int, int]], Iterable[tuple[int, int, Outcome]]]


def recognize_chunk(attempt: Attempt) -> None:
    run = Run.objects.select_related("job", "vocabulary__stored").get(job__parts=attempt.job)
    first, last = attempt.job.arguments["first"], attempt.job.arguments["last"]
    # A chunk that was made just as its run was cancelled.
    if run.job.state in Job.ABANDONED:
        raise InputError("The run had already ended.")
    delete_rows(attempt, run.rows.filter(position__range=(first, last)))
    source: _Source = partial(_stored, run.based_on) if run.based_on else partial(_made, run, run.make_recognizer())
    adjuster, counts = run.make_adjuster(), Counter[str]()
    deadline, size = time.monotonic() + _CHUNK_SECONDS, _FIRST_READ
    while first <= last and (not counts or time.monotonic() < deadline):
        started, rows = time.monotonic(), []
        for item_id, position, outcome in source((first, min(first + size - 1, last))):
            passing = adjuster.passing(outcome.mentions)
            rows.append(
                {"run_id": run.pk, "item_id": item_id, "position": position, **RunItem.values_of(outcome, passing)}
            )
            counts["mention_count"] += len(passing)
            counts["held_back_count"] += len(outcome.mentions) - len(passing)
            counts["failed_count"] += bool(outcome.failure)
            attempt.advance()
        with attempt.writing():
            insert_rows(RunItem, rows)
        first += size
        # Items may be a million characters long, so more are read together only while they prove quick.
        if time.monotonic() - started < 1:
            size = min(4 * size, _MOST_READ)
    middle = (first + last) // 2
    rest = [{"first": start, "last": end} for start, end in ((first, middle), (middle + 1, last)) if start <= end]
    with attempt.finishing(arguments=attempt.job.arguments | counts):
        for chunk in rest:
            run.job.parts.create(study_id=run.study_id, kind=Job.Kind.RUN_CHUNK, arguments=chunk)


def _made(run: Run, recognizer: Recognizer, positions: tuple[int, int]) -> Iterable[tuple[int, int, Outcome]]:
    items = list(
        Item.objects.filter(study=run.study_id, position__range=positions).values_list("pk", "position", "text")
    )
    found = outcomes(recognizer, [text for _, _, text in items])
    return ((pk, position, outcome) for (pk, position, _), outcome in zip(items, found, strict=True))


def _stored(earlier: Run, positions: tuple[int, int]) -> Iterable[tuple[int, int, Outcome]]:
    return [(row.item_id, row.position, row.outcome) for row in earlier.rows.filter(position__range=positions)]


def finish_run(attempt: Attempt) -> None:
    run = Run.objects.select_related("started_by__study", "based_on").get(job=attempt.job)
    chunks = list(attempt.job.parts.values_list("arguments", flat=True))
    for name in _COUNTS:
        setattr(run, name, sum(chunk.get(name, 0) for chunk in chunks))
    if run.failed_count == run.item_count:
        raise InputError(f"It has no answer for any item. On the first: {run.rows.earliest('position').failure}.")
    deed = f"adjusted run {run.based_on.number}" if run.based_on else f"ran the {run.recognizer} recognizer"
    with attempt.finishing():
        run.number = next_number(lock_study(run.study_id).runs)
        run.finished_at = timezone.now()
        run.save()
        record_event(by=run.started_by, deed=f"{deed} as run {run.number}")
        report_on_latest(by=run.started_by)
