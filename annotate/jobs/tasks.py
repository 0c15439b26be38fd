from celery import shared_task

from annotate.jobs.attempts import Attempt
from annotate.jobs.runner import perform


@shared_task
def perform_job(job_id: int) -> None:
    if attempt := Attempt.claim(job_id):
        with attempt.renewing():
            perform(attempt)
