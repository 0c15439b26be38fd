"""A real Goldsmith on loopback, with a database of its own. The tests and the benchmarks both start theirs here."""

import os
import re
import signal
import socket
import subprocess
import sys
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from typing import TypeVar
from urllib.parse import urlsplit

import psutil
import psycopg2

T = TypeVar("T")
COMMAND = os.environ.get("GOLDSMITH_COMMAND") or str(Path(sys.executable).with_name("goldsmith"))


def eventually(probe: Callable[[], T | None], seconds: float = 60) -> T:
    deadline = time.monotonic() + seconds
    while not (found := probe()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"Waited {seconds} seconds in vain.")
        time.sleep(0.02)
    return found


class Program:
    def __init__(self, arguments: list[str], folder: Path, environment: dict[str, str]) -> None:
        self._log = folder / f"{arguments[0]}-{uuid.uuid4().hex[:6]}.log"
        with self._log.open("w") as log:
            self.process = subprocess.Popen([COMMAND, *arguments], cwd=folder, env=environment, stdout=log, stderr=log)
        try:
            eventually(lambda: "Press Ctrl-C" in self.output or self.process.poll() is not None)
        except TimeoutError:
            self.kill()
            raise

    @property
    def output(self) -> str:
        return self._log.read_text()

    def family(self) -> list[psutil.Process]:
        if self.process.poll() is not None:
            return []
        parent = psutil.Process(self.process.pid)
        return [parent, *parent.children(recursive=True)]

    def interrupt(self) -> int:
        self.process.send_signal(signal.SIGINT)
        return self.process.wait(20)

    def kill(self) -> None:
        """Like a power cut: no process gets to tidy up."""
        for process in self.family():
            with suppress(psutil.NoSuchProcess):
                process.kill()
        self.process.wait()


class Site:
    def __init__(self, folder: Path, environment: dict[str, str]) -> None:
        self.folder, self.environment = folder, environment
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        self.url = f"http://127.0.0.1:{self.port}"
        self.programs: list[Program] = []

    def start(self, *arguments: str) -> Program:
        self.programs.append(Program(list(arguments), self.folder, self.environment))
        return self.programs[-1]

    def serve(self, *options: str) -> Program:
        return self.start("serve", "--port", str(self.port), *options)

    @property
    def first_admin_link(self) -> str:
        found = re.search(r"http\S+/first-admin/\S+", self.programs[0].output)
        assert found, self.programs[0].output
        return found[0]


@contextmanager
def new_site(folder: Path, **settings: str) -> Iterator[Site]:
    """On SQLite, or in a new database on the server that DATABASE_URL names."""
    inherited = {name: value for name, value in os.environ.items() if not name.startswith(("DJANGO_", "GOLDSMITH_"))}
    environment = inherited | {"GOLDSMITH_DATA": str(folder / "data")} | settings
    with ExitStack() as stack:
        if server := environment.get("DATABASE_URL"):
            environment["DATABASE_URL"] = stack.enter_context(_new_database(server))
        site = Site(folder, environment)
        try:
            yield site
        finally:
            for program in site.programs:
                program.kill()


@contextmanager
def _new_database(server: str) -> Iterator[str]:
    name = f"goldsmith_test_{uuid.uuid4().hex}"
    with closing(psycopg2.connect(server)) as connection:
        connection.autocommit = True
        connection.cursor().execute(f"CREATE DATABASE {name}")
        try:
            yield urlsplit(server)._replace(path=f"/{name}").geturl()
        finally:
            connection.cursor().execute(f"DROP DATABASE {name} WITH (FORCE)")
