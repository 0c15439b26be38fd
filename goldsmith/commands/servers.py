"""Commands that run the site. Django is imported only once one of them is called."""

import os
import socket
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

import click

from corpus.errors import InputError
from corpus.files import Notes
from goldsmith.commands.inputs import EXISTING_PATH, print_notes
from goldsmith.commands.vocabulary_options import show_progress
from vocabulary.loading import compiled_path

_LOOPBACK = {"127.0.0.1", "localhost", "::1"}
_EVERY_ADDRESS = {"0.0.0.0": "127.0.0.1", "::": "::1"}

_data_option = click.option(
    "--data",
    type=click.Path(file_okay=False, path_type=Path),
    expose_value=False,
    callback=lambda context, option, path: path and os.environ.update(GOLDSMITH_DATA=str(path.resolve())),
    help="The folder for the database and files. [default: your user data directory]",
)


@click.command()
@click.option("--demo", is_flag=True, help="Add a finished study to explore, and an open one to answer.")
@click.option("--port", type=click.IntRange(1, 65535), default=8000, show_default=True)
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option("--no-worker", is_flag=True, help="Leave jobs to a separate `goldsmith worker`.")
@_data_option
def serve(demo: bool, port: int, host: str, no_worker: bool) -> None:
    """Run the site, with its worker and database."""
    from goldsmith import services, supervisor

    address = _free_address(host, port)
    services.share_memory(with_worker=not no_worker)
    _prepare(partial(services.prepare_site, demo=demo))
    running: dict[str, Callable[[], None]] = {"web server": partial(services.serve_web, address, port)}
    if not no_worker:
        running |= _worker_services()
    local = f"http://{f'[{host}]' if ':' in host else host}:{port}" if host in _LOOPBACK else f"http://localhost:{port}"
    supervisor.supervise(running, partial(_greet, address, port, local))


@click.command()
@click.option("--check", is_flag=True, help="Only report, by the exit status, whether this machine's worker is alive.")
@_data_option
def worker(check: bool) -> None:
    """Run jobs for a site that is served separately."""
    from goldsmith import services, supervisor

    services.share_memory(with_worker=not check)
    if check:
        from annotate.models import Heartbeat

        if not Heartbeat.alive().filter(host=socket.gethostname()).exists():
            raise InputError("No worker is running on this machine.")
    else:
        supervisor.supervise(_worker_services(), lambda: click.echo("The worker is running. Press Ctrl-C to stop."))


@click.command()
@click.argument("path", metavar="VOCAB", type=EXISTING_PATH)
@_data_option
def install(path: Path) -> None:
    """Offer a vocabulary to every study on this server, however large it is."""
    from goldsmith import services

    compiled = compiled_path(path, notes := Notes(), show_progress)
    print_notes(notes)
    services.prepare_site(demo=False)
    from annotate.actions.vocabularies import install_vocabulary

    click.echo(f"Installed {install_vocabulary(path=compiled).name}. Coordinators can now choose it.")


def _prepare(step: Callable[[], None]) -> None:
    from goldsmith.supervisor import run_apart

    if not run_apart(step):
        raise SystemExit(1)


def _worker_services() -> dict[str, Callable[[], None]]:
    from goldsmith import services

    _prepare(services.prepare_worker)
    return {"dispatcher": services.dispatch_jobs, "worker": services.work_on_jobs}


def _free_address(host: str, port: int) -> str:
    if host not in _LOOPBACK and not os.environ.get("GOLDSMITH_URL"):
        raise InputError("To serve other machines, set GOLDSMITH_URL to the address that people will use.")
    # The web server would quietly share a port with another copy of itself.
    try:
        with socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET) as probe:
            return str(probe.getsockname()[0])
    except OSError as error:
        raise InputError(f"Cannot listen on {host}, port {port}: {error.strerror}. Try another --port.") from None


def _greet(address: str, port: int, local_url: str) -> None:
    from django.conf import settings
    from django.db import connection

    from annotate.actions.accounts import first_admin_token

    for _ in range(600):
        with suppress(OSError), socket.create_connection((_EVERY_ADDRESS.get(address, address), port), 1):
            break
        time.sleep(0.05)
    site = settings.SITE_URL or local_url
    lines = [f"Goldsmith is running at {site}/", f"Its data is in {settings.DATA_DIRECTORY}"]
    if token := first_admin_token():
        lines += ["", "Create the first admin with this link, which works once:", f"  {site}/first-admin/{token}/"]
    # A process that is started again must not inherit an open connection.
    connection.close()
    click.echo("\n".join([*lines, "", "Press Ctrl-C to stop."]))
