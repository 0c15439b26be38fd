"""The Celery app. It only carries job ids: state, retries and results belong to the jobs' own rows."""

import os

from celery import Celery
from django.conf import settings

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "goldsmith.settings")
# Django's checks would import every view into the worker.
os.environ.setdefault("CELERY_SKIP_CHECKS", "1")

app = Celery("goldsmith", include=["annotate.jobs.tasks"])
app.conf.update(
    task_ignore_result=True,
    worker_concurrency=settings.WORKER_PROCESSES,
    worker_enable_remote_control=False,
    worker_hijack_root_logger=False,
    broker_connection_retry_on_startup=True,
    broker_connection_max_retries=None,
)
if settings.BROKER_URL:
    app.conf.update(broker_url=settings.BROKER_URL, worker_prefetch_multiplier=1)
else:
    app.conf.update(
        # The usual "sqla+" before this would override the transport below.
        broker_url=f"sqlite:///{settings.DATA_DIRECTORY / 'broker.sqlite3'}",
        broker_transport="goldsmith.embedded_broker:Transport",
        # With a limit, a polling worker idles for two seconds whenever it is reached. The dispatcher sets the pace.
        worker_prefetch_multiplier=0,
    )
app.set_default()
