from django.utils import timezone

from annotate.actions.history import record_event
from annotate.actions.jobs import report_on_latest
from annotate.actions.studies import lock_study, next_number
from annotate.jobs.attempts import Attempt
from annotate.models import Item, Run, RunItem, StudyVocabulary
from annotate.models.batches import insert_rows
from recognizers import make_recognizer

_READ_TOGETHER = 250


def recognize_chunk(attempt: Attempt) -> None:
    run = Run.objects.get(job__parts=attempt.job)
    recognizer = make_recognizer(run.recognizer, StudyVocabulary.objects.get(pk=run.vocabulary_id or 0).opened)
    first, last = attempt.job.arguments["first"], attempt.job.arguments["last"]
    rows = []
    found = 0
    for start in range(first, last + 1, _READ_TOGETHER):
        items = Item.objects.filter(study=run.study_id, position__range=(start, min(start + _READ_TOGETHER - 1, last)))
        for pk, position, text in list(items.values_list("pk", "position", "text")):
            mentions = recognizer.recognize(text)
            rows.append({"run_id": run.pk, "item_id": pk, "position": position, "mentions": mentions})
            found += len(mentions)
            attempt.advance()
    with attempt.finishing(arguments=attempt.job.arguments | {"mentions": found}):
        insert_rows(RunItem, rows)


def finish_run(attempt: Attempt) -> None:
    run = Run.objects.select_related("started_by__study").get(job=attempt.job)
    run.mention_count = sum(part.arguments["mentions"] for part in attempt.job.parts.all())
    with attempt.finishing():
        run.number = next_number(lock_study(run.study_id).runs)
        run.finished_at = timezone.now()
        run.save()
        record_event(by=run.started_by, deed=f"ran the {run.recognizer} recognizer as run {run.number}")
        report_on_latest(by=run.started_by)
