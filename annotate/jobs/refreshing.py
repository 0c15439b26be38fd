from annotate.actions.derivation import derive, store_derived
from annotate.jobs.attempts import Attempt
from annotate.models import Study
from annotate.models.batches import in_batches


def refresh_study(attempt: Attempt) -> None:
    """Whatever goes stale meanwhile is left for the dispatcher to notice."""
    refresh_stale_items(attempt)
    with attempt.finishing():
        pass


def refresh_stale_items(attempt: Attempt) -> Study:
    """Return the study as it was when the work began."""
    study = Study.objects.select_related("vocabulary").get(jobs=attempt.job)
    attempt.expect(study.stale_consensus.count())
    for rows in in_batches(study.stale_consensus.select_related("item").defer("derived"), 100):
        results = derive(study, rows)
        with attempt.writing():
            store_derived(study, rows, results)
        attempt.advance(len(rows))
    return study
