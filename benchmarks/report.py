"""The results' jobs and pages, the bundle, and `goldsmith report`, with six simulated annotators and one run."""

import html
import re
from functools import partial
from pathlib import Path
from random import Random
from statistics import median

import msgspec

from benchmarks.statistics import simulated_answers
from benchmarks.tools import DATA, Figures, cpu_timed, seconds, titles
from tests.live.people import Admin
from tests.live.site import Program, new_site

_PATIENCE = 3600


def measure(folder: Path) -> Figures:
    with new_site(folder) as site:
        server = site.serve()
        admin = Admin(site)
        for size in (100, 100_000):
            _prepare(admin, size)
            yield from ((f"{size:,} titles: {work}", figure) for work, figure in _work(admin, server, folder))


def _prepare(admin: Admin, size: int) -> None:
    admin.start_study("\n".join(texts := titles(size)))
    admin.add_vocabulary("medic.tsv.gz", (DATA / "vocabularies/medic-2012.tsv.gz").read_bytes())
    random = Random(2)
    answers = (simulated_answers(str(number), text, "lists", random) for number, text in enumerate(texts, 1))
    preview = admin.post(f"{admin.study}texts/", file=("a.jsonl", b"\n".join(map(msgspec.json.encode, answers))))
    admin.post(preview, {"becomes": "answers"})
    admin.wait(seconds=_PATIENCE)
    admin.post(f"{admin.study}releases/")
    admin.wait("analyses", _PATIENCE)


def _work(admin: Admin, server: Program, folder: Path) -> Figures:
    def job(path: str, **form: str) -> str:
        def work() -> None:
            admin.post(admin.study + path, form)
            admin.wait(seconds=_PATIENCE)
            admin.wait("analyses", _PATIENCE)

        before = _cpu_seconds(server)
        return f"{seconds(work):.1f} s; {_cpu_seconds(server) - before:.1f} CPU s"

    def page(address: str) -> str:
        return f"{1000 * median(seconds(partial(admin.get, address)) for _ in range(5)):.0f} ms"

    yield "run the dictionary, and analyse it", job("runs/start/", recognizer="dictionary")
    yield "describe the study, and make the bundle", job("report/")
    corpus = admin.get(f"{admin.study}results/corpus/")
    for tab in re.findall(r'href="/studies/\d+/((?:results/[^/]+|report)/)\?', corpus):
        yield f"the page {tab}", page(admin.study + tab)
    items = html.unescape(re.findall(r'href="([^"]+/items/\?[^"]+)"', corpus)[0])
    yield "the last page of a figure's items", page(f"{items}&page=999999")
    yield "the report", page(f"{admin.study}report/report.html")
    (bundle := folder / "bundle.zip").write_bytes(admin.request("GET", f"{admin.study}report/bundle.zip").content)
    cpu, finished = cpu_timed("report", bundle, "--out", folder / "report.html", "--json")
    if differing := msgspec.json.decode(finished.output)["differing"]:
        raise RuntimeError(f"The bundle gave other figures for {differing}.")
    yield f"goldsmith report, of {bundle.stat().st_size / 1e6:.0f} MB", f"{finished}; {cpu:.1f} CPU s"


def _cpu_seconds(server: Program) -> float:
    return sum(sum(process.cpu_times()[:4]) for process in server.family())
