"""Doing one job. A new kind of job is a function and a line in `HANDLERS`."""

import logging
from collections.abc import Callable

from django.db import InterfaceError, OperationalError

from annotate.jobs import (
    analysing,
    bundling,
    checking,
    comparing_releases,
    comparing_rules,
    compiling,
    exporting,
    fetching,
    fitting,
    freezing,
    importing,
    recognizing,
    refreshing,
    sweeping,
    training,
)
from annotate.jobs.attempts import Attempt, ClaimLostError
from annotate.models import Job
from corpus.errors import InputError

logger = logging.getLogger(__name__)

# Each must end in `attempt.finishing()`, and must cope with what an earlier attempt left behind.
HANDLERS: dict[str, Callable[[Attempt], None]] = {
    Job.Kind.IMPORT: importing.import_file,
    Job.Kind.FETCH: fetching.fetch_records,
    Job.Kind.EXPORT: exporting.write_export,
    Job.Kind.COMPILE: compiling.prepare_vocabulary,
    Job.Kind.REFRESH: refreshing.refresh_study,
    Job.Kind.FIT: fitting.fit_study,
    Job.Kind.COMPARE: comparing_rules.compare_rules,
    Job.Kind.FREEZE: freezing.freeze_release,
    Job.Kind.TRAIN: training.train_model,
    Job.Kind.CHECK: checking.check_consistency,
    Job.Kind.COMPARE_RELEASES: comparing_releases.compare_releases,
    Job.Kind.RUN: recognizing.finish_run,
    Job.Kind.RUN_CHUNK: recognizing.recognize_chunk,
    Job.Kind.ANALYSE: analysing.compute_result,
    Job.Kind.BUNDLE: bundling.make_bundle,
    Job.Kind.SWEEP: sweeping.sweep,
}


def perform(attempt: Attempt) -> None:
    try:
        HANDLERS[attempt.job.kind](attempt)
    except ClaimLostError:
        pass
    except InputError as error:
        attempt.fail(str(error))
    except (OperationalError, InterfaceError):
        logger.exception("Job %s lost the database. It will be tried again when its lease ends.", attempt.job.pk)
    except OSError as error:
        logger.exception("Job %s failed.", attempt.job.pk)
        attempt.fail(f"The server could not read or write a file ({error.strerror}). Nothing was changed.")
    except Exception:
        logger.exception("Job %s failed.", attempt.job.pk)
        attempt.fail(f"Goldsmith met an unexpected error, and changed nothing. See job {attempt.job.pk} in its log.")
