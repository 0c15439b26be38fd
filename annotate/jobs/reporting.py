from collections import Counter
from collections.abc import Iterator

from django.utils import timezone

from annotate.jobs.attempts import Attempt
from annotate.jobs.sweeping import delete_rows
from annotate.models import ReleaseItem, Report, ReportItem, Run
from annotate.models.batches import in_batches, insert_rows
from annotate.models.reports import Figures
from corpus.documents import Document
from evaluation.agreement import measure_agreement
from evaluation.phrase_matching import Match
from evaluation.scores import Scorer


def compute_report(attempt: Attempt) -> None:
    report = Report.objects.select_related("release__vocabulary", "run__vocabulary").get(job=attempt.job)
    release, run = report.release, report.run
    delete_rows(attempt, report.rows.all())
    # A run's links mean something only in its own vocabulary.
    scorer = Scorer(run.open_vocabulary() if run else None)
    failed: set[int] = set()

    def score_and_yield_answers() -> Iterator[Document]:
        for rows in in_batches(release.rows.select_related("item")):
            if run:
                scored = list(_scored_rows(report, run, scorer, rows, failed))
                with attempt.writing():
                    insert_rows(ReportItem, scored)
            yield from (row.item.as_document(row.derived.for_agreement) for row in rows)
            attempt.advance(len(rows))

    agreement = measure_agreement(score_and_yield_answers(), release.vocabulary.opened if release.vocabulary else None)
    report.figures = Figures(agreement, scorer.scores() if scorer.items else {}, scorer.items, len(failed))
    report.finished_at = timezone.now()
    with attempt.finishing():
        report.save()


def _scored_rows(
    report: Report, run: Run, scorer: Scorer, rows: list[ReleaseItem], failed: set[int]
) -> Iterator[dict[str, object]]:
    found = run.rows.filter(position__in=[row.position for row in rows])
    output = dict(found.values_list("position", "mentions"))
    failed.update(found.exclude(failure="").values_list("position", flat=True) if run.failed_count else ())
    # The recognizer gave no answer to an item that it failed on, or that was imported later, so neither is a miss.
    for row in (row for row in rows if row.position <= run.item_count and row.position not in failed):
        answers = [mention for answer in row.derived.cleaned.values() for mention in answer]
        score = scorer.add(row.derived.gold, output.get(row.position, []), answers if row.derived.typed else None)
        gold = Counter(concept.match for concept in score.gold)
        yield {
            "report_id": report.pk,
            "item_id": row.item_id,
            "position": row.position,
            "score": score,
            "exact": gold[Match.EXACT],
            "partial": gold[Match.PARTIAL],
            "missed": gold[Match.NONE],
            "unmatched": sum(concept.match is Match.NONE for concept in score.found),
        }
