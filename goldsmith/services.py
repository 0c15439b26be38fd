"""What each of the supervised processes does."""

import gc
import os
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager

import django
from django.conf import settings
from django.core.management import call_command
from django.db import DatabaseError, connection


def load_django() -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "goldsmith.settings"
    django.setup()


def share_memory(*, with_worker: bool) -> None:
    """Import before forking what several processes need, and keep the collector from copying it."""
    load_django()
    if with_worker:
        from goldsmith.celery import app

        app.loader.import_default_modules()
        app.connection().get_transport_cls()
    gc.freeze()


@contextmanager
def _database() -> Iterator[None]:
    load_django()
    try:
        yield
    except DatabaseError as error:
        sys.exit(f"Error: the database cannot be used: {error}")


def prepare_site(*, demo: bool) -> None:
    with _database():
        call_command("migrate", verbosity=0, skip_checks=True)
        if demo:
            call_command("add_demo", verbosity=0, skip_checks=True)


def prepare_worker() -> None:
    from django.db.migrations.executor import MigrationExecutor

    from goldsmith.celery import app

    with _database():
        executor = MigrationExecutor(connection)
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            sys.exit("Error: the database is not set up for this version. Run `goldsmith serve` first.")
    if not settings.BROKER_URL:
        # Left to themselves, the dispatcher and the worker would race to create the broker's tables.
        app.connection().SimpleQueue(app.conf.task_default_queue)


def serve_web(host: str, port: int) -> None:
    from granian import Granian
    from granian.constants import Interfaces
    from granian.log import LogLevels
    from granian.server.mp import WorkerProcess

    load_django()
    if sys.platform == "linux":
        # Granian has no option for this. A process started afresh would load all of Django a second time.
        WorkerProcess._spawn_method = "fork"
    Granian(
        "goldsmith.wsgi:application",
        address=host,
        port=port,
        interface=Interfaces.WSGI,
        blocking_threads=8,
        backpressure=256,
        respawn_failed_workers=True,
        workers_kill_timeout=2,
        websockets=False,
        log_level=LogLevels.error,
    ).serve()


def dispatch_jobs() -> None:
    load_django()
    import goldsmith.celery  # noqa: F401
    from annotate.jobs.dispatcher import dispatch_forever

    dispatch_forever()


def work_on_jobs() -> None:
    load_django()
    from celery.exceptions import SecurityWarning

    from goldsmith.celery import app

    # Celery's warning about root is for workers that accept pickles, which this one does not.
    warnings.filterwarnings("ignore", category=SecurityWarning)
    app.worker_main(["--quiet", "worker", "--without-gossip", "--without-mingle", "--without-heartbeat"])
