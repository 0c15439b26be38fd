"""Keeping a few processes alive together, and ending them together."""

import logging
import multiprocessing
import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from multiprocessing.process import BaseProcess
from types import FrameType
from typing import NoReturn

logger = logging.getLogger(__name__)

_GRACE_SECONDS = 3
# Forked processes share the memory of everything imported so far. On macOS forking is not safe.
_processes = multiprocessing.get_context("fork") if sys.platform == "linux" else multiprocessing.get_context("spawn")


def run_apart(work: Callable[[], None]) -> bool:
    """Do some work in a process of its own, so that what it loads is not kept. Return whether it succeeded."""
    process = _start(work)
    process.join()
    return process.exitcode == 0


def supervise(services: Mapping[str, Callable[[], None]], on_start: Callable[[], None]) -> None:
    """Run the services until Ctrl-C or SIGTERM, and start again any that dies."""
    stop_signals = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
    running: dict[str, BaseProcess] = {}
    try:
        for number in stop_signals:
            if signal.getsignal(number) != signal.SIG_IGN or number == signal.SIGINT:
                signal.signal(number, _interrupt)
        running.update((name, _start(service)) for name, service in services.items())
        on_start()
        while True:
            time.sleep(1)
            for name, process in running.items():
                if not process.is_alive():
                    logger.warning("The %s stopped with status %s, and is being started again.", name, process.exitcode)
                    _kill_family(process)
                    running[name] = _start(services[name])
    except KeyboardInterrupt:
        pass
    finally:
        for number in stop_signals:
            signal.signal(number, signal.SIG_IGN)
        _stop(list(running.values()))


def _interrupt(number: int, frame: FrameType | None) -> NoReturn:
    raise KeyboardInterrupt


def _start(work: Callable[[], None]) -> BaseProcess:
    process = _processes.Process(target=_as_child, args=(work, os.getpid()))
    process.start()
    return process


def _as_child(work: Callable[[], None], parent: int) -> None:
    # In a session of its own, a child and its descendants can be ended as one, and Ctrl-C reaches only the parent.
    os.setsid()
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=_die_with, args=(parent,), daemon=True).start()
    work()


def _die_with(parent: int) -> None:
    while os.getppid() == parent:
        time.sleep(0.1)
    os.killpg(0, signal.SIGKILL)


def _stop(processes: list[BaseProcess]) -> None:
    for process in processes:
        process.terminate()
    deadline = time.monotonic() + _GRACE_SECONDS
    for process in processes:
        process.join(max(deadline - time.monotonic(), 0))
        _kill_family(process)


def _kill_family(process: BaseProcess) -> None:
    with suppress(ProcessLookupError, PermissionError):
        if process.pid:
            os.killpg(process.pid, signal.SIGKILL)
    process.join()
