import signal

from billiard.context import ForkProcess
from celery import shared_task

from annotate.jobs.attempts import Attempt
from annotate.jobs.runner import perform

_LONGEST_JOB_SECONDS = 6 * 60 * 60


@shared_task
def perform_job(job_id: int) -> None:
    # A process of its own gives back all that the job loaded, so that an idle worker stays small.
    process = ForkProcess(target=_attempt, args=(job_id,))
    process.start()
    process.join()


def _attempt(job_id: int) -> None:
    # A job that hangs would renew its lease for ever.
    signal.alarm(_LONGEST_JOB_SECONDS)
    if attempt := Attempt.claim(job_id):
        with attempt.renewing():
            perform(attempt)
