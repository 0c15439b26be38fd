"""The loop that turns job rows into messages. Several may run at once: every step is a conditional update."""

import logging
import os
import signal
import socket
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.db import DatabaseError, connection
from django.db.models import Exists, OuterRef, Q, QuerySet, Sum
from django.utils import timezone

from annotate.jobs.fitting import queue_fits
from annotate.jobs.tasks import perform_job
from annotate.models import Consensus, Heartbeat, Job, Study

logger = logging.getLogger(__name__)

MOST_ATTEMPTS = 3
_TICK_SECONDS = 0.1
_SWEEP_INTERVAL = timedelta(minutes=10)
# While a team submits item after item, their votes are counted in batches.
_REFRESH_PAUSE = timedelta(seconds=2)
_RETRY_REFRESH_AFTER = timedelta(minutes=1)


def dispatch_forever() -> None:
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    me = {"host": socket.gethostname(), "process": os.getpid()}
    next_beat = timezone.now()
    next_sweep = next_beat + _SWEEP_INTERVAL
    try:
        while True:
            try:
                if (now := timezone.now()) >= next_beat:
                    _beat(me)
                    next_beat = now + Heartbeat.INTERVAL
                if now >= next_sweep:
                    Job.objects.get_or_create(kind=Job.Kind.SWEEP, state=Job.State.QUEUED)
                    next_sweep = now + _SWEEP_INTERVAL
                dispatch(perform_job.delay, _REFRESH_PAUSE)
                time.sleep(_TICK_SECONDS)
            except Exception as error:
                logger.error("Jobs cannot be dispatched, and will be tried again: %s", error)
                connection.close()
                time.sleep(2)
    finally:
        with suppress(DatabaseError):
            Heartbeat.objects.filter(**me).delete()


def _beat(me: dict[str, Any]) -> None:
    # A worker that cannot reach its broker does no work, so it must not look alive.
    with perform_job.app.connection_for_write() as broker:
        broker.ensure_connection(max_retries=0)
    Heartbeat.objects.update_or_create({"seen_at": timezone.now(), "slots": settings.WORKER_PROCESSES}, **me)


def dispatch(publish: Callable[[int], object], refresh_pause: timedelta = timedelta()) -> None:
    # An idle tick only reads. On SQLite even an update that matches nothing would make saves wait.
    _queue_refreshes(refresh_pause)
    queue_fits(refresh_pause)
    if Job.objects.filter(state__in=Job.ACTIVE).exists():
        _recover_expired()
        _settle_parents()
        _publish_due(publish)


def _queue_refreshes(pause: timedelta) -> None:
    stale = Consensus.objects.filter(study=OuterRef("pk"), fresh_for__lt=OuterRef("rules_version"))
    for study in Study.objects.filter(Exists(stale)).only("pk"):
        last = study.jobs.filter(kind=Job.Kind.REFRESH).order_by("pk").last()
        wait = _RETRY_REFRESH_AFTER if last and last.state == Job.State.FAILED else pause
        if not last or (last.state not in Job.ACTIVE and last.created_at <= timezone.now() - wait):
            study.jobs.create(kind=Job.Kind.REFRESH)


def _recover_expired() -> None:
    expired = Job.objects.filter(state=Job.State.RUNNING, lease_ends_at__lt=timezone.now())
    if expired.exists():
        expired.filter(attempt__gte=MOST_ATTEMPTS).update(
            state=Job.State.FAILED,
            error=f"The worker stopped {MOST_ATTEMPTS} times while doing this. It may have run out of memory.",
        )
        expired.filter(attempt__lt=MOST_ATTEMPTS).update(state=Job.State.QUEUED, published_at=None, done=0)


def _settle_parents() -> None:
    for parent in Job.objects.filter(state=Job.State.WAITING):
        still_waiting = Job.objects.filter(pk=parent.pk, state=Job.State.WAITING)
        if failed := parent.parts.filter(state=Job.State.FAILED).first():
            parent.parts.filter(state__in=Job.ACTIVE).update(state=Job.State.CANCELLED)
            still_waiting.update(state=Job.State.FAILED, error=failed.error)
        elif not parent.parts.exclude(state=Job.State.DONE).exists():
            still_waiting.update(state=Job.State.QUEUED)


def _publish_due(publish: Callable[[int], object]) -> None:
    # A message can be lost with its broker or worker. Sending one twice does no harm.
    presumed_lost = timezone.now() - timedelta(seconds=settings.JOB_LEASE_SECONDS)
    queued = Job.objects.filter(state=Job.State.QUEUED).order_by("pk")
    due = queued.filter(Q(published_at=None) | Q(published_at__lt=presumed_lost))
    # NCBI limits the requests from one address, so the whole site asks for one study at a time.
    fetching = list(
        Job.objects.filter(kind=Job.Kind.FETCH, state__in=Job.ACTIVE).order_by("pk").values_list("pk", flat=True)
    )
    _publish(due, list(due.filter(parent=None).exclude(pk__in=fetching[1:]).values_list("pk", flat=True)), publish)

    # The parts of a large job go out a few at a time, so that a short job never waits behind them all.
    parts = Job.objects.exclude(parent=None)
    out = parts.filter(Q(state=Job.State.RUNNING) | Q(state=Job.State.QUEUED, published_at__gte=presumed_lost))
    slots = Heartbeat.alive().aggregate(slots=Sum("slots", default=1))["slots"]
    if (room := 2 * slots - out.count()) > 0:
        _publish(due, list(due.exclude(parent=None).values_list("pk", flat=True)[:room]), publish)


def _publish(due: QuerySet[Job], job_ids: list[int], publish: Callable[[int], object]) -> None:
    for job_id in job_ids:
        if due.filter(pk=job_id).update(published_at=timezone.now()):
            publish(job_id)
