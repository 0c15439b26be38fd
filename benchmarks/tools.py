"""What the suites share."""

import os
import resource
import subprocess
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from random import Random

from corpus.documents import Document
from corpus.files import Source
from corpus.formats.reading import read_documents
from tests.live.site import COMMAND

# The work, and its figure with the unit.
Figures = Iterator[tuple[str, str]]
DATA = Path(os.environ.get("GOLDSMITH_REFERENCE_DATA", Path(__file__).parents[2] / "shared")) / "data"


@dataclass(frozen=True)
class Finished:
    output: str
    seconds: float
    megabytes: float

    def __str__(self) -> str:
        return f"{self.seconds:.1f} s, {self.megabytes:,.0f} MB"


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def goldsmith(*arguments: object) -> Finished:
    """Run the command, and take the peak memory of its largest process."""
    start = time.perf_counter()
    with subprocess.Popen([COMMAND, *map(str, arguments)], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as run:
        output = run.stdout.read().decode() if run.stdout else ""
        _, status, usage = os.wait4(run.pid, 0)
    if status:
        raise RuntimeError(f"goldsmith {' '.join(map(str, arguments))} failed.")
    return Finished(output, time.perf_counter() - start, usage.ru_maxrss / 1000)


def read_all(path: Path) -> list[Document]:
    return list(read_documents(Source(path)))


def cpu_timed(*arguments: object) -> tuple[float, Finished]:
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    finished = goldsmith(*arguments)
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before, finished


def titles(count: int) -> list[str]:
    """Distinct runs of twelve words from real abstracts."""
    words = " ".join(item.text for item in read_documents(Source(DATA / "bc5cdr/train.pubtator.txt"))).split()
    random = Random(1)
    starts = (random.randrange(len(words) - 12) for _ in range(count))
    return [f"{' '.join(words[start : start + 12])} ({number})" for number, start in enumerate(starts)]
