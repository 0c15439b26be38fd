"""One worker's claim on a job."""

import mmap
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta

from django.conf import settings
from django.db import DatabaseError, connection, transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from annotate.models import Job

_DONE, _LOST = range(2)
# SQLite does not queue writers fairly. Without a pause after each batch, annotators' saves would starve.
_PAUSE_SECONDS = 0.03


class ClaimLostError(Exception):
    """The job was cancelled, or was given to another worker."""


class Attempt:
    def __init__(self, job: Job) -> None:
        self.job = job
        # Shared between the process that does the job and the one that renews its lease.
        self._shared = memoryview(mmap.mmap(-1, 16)).cast("q")

    @classmethod
    def claim(cls, job_id: int) -> "Attempt | None":
        """Of all the workers that get a job's message, however often, only one gets an attempt."""
        with transaction.atomic():
            claimed = Job.objects.filter(pk=job_id, state=Job.State.QUEUED).update(
                state=Job.State.RUNNING, attempt=F("attempt") + 1, done=0, **_lease()
            )
            return cls(Job.objects.get(pk=job_id)) if claimed else None

    @property
    def _while_current(self) -> QuerySet[Job]:
        return Job.objects.filter(pk=self.job.pk, state=Job.State.RUNNING, attempt=self.job.attempt)

    def advance(self, steps: int = 1) -> None:
        """Count progress, and stop here if the job is no longer ours."""
        if self._shared[_LOST]:
            raise ClaimLostError
        self._shared[_DONE] += steps

    def expect(self, total: int | None, unit: str = "") -> None:
        self._shared[_DONE] = 0
        self._while_current.update(done=0, total=total, unit=unit)

    @contextmanager
    def writing(self) -> Iterator[None]:
        """A short transaction that happens only if this is still the job's current attempt."""
        with self._fenced():
            yield
        if connection.vendor == "sqlite":
            time.sleep(_PAUSE_SECONDS)

    @contextmanager
    def finishing(self, **fields: object) -> Iterator[None]:
        """The last transaction, in which the results become visible and the job becomes done."""
        with self._fenced(state=Job.State.DONE, **fields):
            yield

    @contextmanager
    def _fenced(self, **fields: object) -> Iterator[None]:
        with transaction.atomic():
            # The update locks the job's row, so it cannot be cancelled or taken over before this commits.
            if not self._while_current.update(done=self._shared[_DONE], **_lease(), **fields):
                raise ClaimLostError
            yield

    def fail(self, message: str) -> None:
        self._while_current.update(state=Job.State.FAILED, error=message)

    def renew(self) -> None:
        """Keep the lease and report progress, however long the job goes without writing."""
        with suppress(DatabaseError):
            self._shared[_LOST] = not self._while_current.update(done=self._shared[_DONE], **_lease())
        connection.close_if_unusable_or_obsolete()

    def give_up_lease(self) -> None:
        self._while_current.update(lease_ends_at=timezone.now())


def _lease() -> dict[str, object]:
    return {"lease_ends_at": timezone.now() + timedelta(seconds=settings.JOB_LEASE_SECONDS)}
