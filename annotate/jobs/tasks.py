import os
import signal

from billiard.context import ForkProcess
from celery import shared_task
from django.db import connection

from annotate.jobs.attempts import Attempt
from annotate.jobs.runner import perform

_RENEWAL_SECONDS = 1
_NICENESS = 5
_LONGEST_JOB_SECONDS = 6 * 60 * 60


@shared_task
def perform_job(job_id: int) -> None:
    """Do the job in a process of its own, and keep its lease from this one.

    That process gives back all the memory that the job took, and a long call into a library cannot hold up the lease.
    """
    attempt = Attempt.claim(job_id)
    # Two processes must not share a connection.
    connection.close()
    if attempt is None:
        return
    process = ForkProcess(target=_perform, args=(attempt,))
    process.start()
    while _outlasts(process, _RENEWAL_SECONDS):
        attempt.renew()
    if process.exitcode:
        attempt.give_up_lease()


def _outlasts(process: ForkProcess, seconds: int) -> bool:
    process.join(seconds)
    return process.is_alive()


def _perform(attempt: Attempt) -> None:
    # A job that hangs would have its lease renewed for ever.
    signal.alarm(_LONGEST_JOB_SECONDS)
    # Where they share a machine, annotators' saves come before any job.
    os.nice(_NICENESS)
    perform(attempt)
    connection.close()
