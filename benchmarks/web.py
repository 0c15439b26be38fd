"""The site, over HTTP, with its real worker."""

import re
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from statistics import median

from benchmarks.browser import workbench_in_browser
from benchmarks.marking import annotators, exporting, submitting
from benchmarks.tools import DATA, Figures, seconds, titles
from tests.live.people import Admin, Guest, Person
from tests.live.site import Program, new_site

PAGES = (
    "",
    "texts/",
    "people/",
    "rounds/",
    "progress/",
    "cleaning/",
    "consensus/",
    "releases/",
    "runs/",
    "results/",
    "exports/",
)


def measure(folder: Path) -> Figures:
    with new_site(folder) as site:
        site.serve().interrupt()
        start = time.perf_counter()
        server = site.serve()
        Person(site).get("/")
        yield "Start to first page", f"{time.perf_counter() - start:.1f} s"
        admin = Admin(site)
        yield "Idle memory (PSS), with the worker", _memory(server)

        many = titles(100_000)
        yield "Import 100,000 titles", f"{seconds(lambda: admin.start_study(chr(10).join(many))):.1f} s"
        medic = (DATA / "vocabularies/medic-2012.tsv.gz").read_bytes()
        yield "Upload and compile MEDIC", f"{seconds(lambda: admin.add_vocabulary('medic.tsv.gz', medic)):.1f} s"
        yield "Run the dictionary on them", _job(admin, "runs/start/", recognizer="dictionary")
        yield from _answering(admin, many[:10_000])
        admin.add_vocabulary("medic.tsv.gz", medic)
        _job(admin, "runs/start/", recognizer="dictionary")
        yield "Freeze 10,000 titles, and compute their results", _job(admin, "releases/")
        for extension in ("jsonl", "csv"):
            export = partial(admin.get, f"{admin.study}releases/1/gold.{extension}")
            yield f"Download that release as {extension}", f"{seconds(export):.2f} s"
        pages = {page: median(seconds(partial(admin.get, admin.study + page)) for _ in range(5)) for page in PAGES}
        slowest = max(pages, key=pages.__getitem__)
        yield f"The coordinator's slowest page ({slowest})", f"{1000 * pages[slowest]:.0f} ms"
        admin.start_study("\n".join(many[:10_000]), task="span")
        team = annotators(admin, 16)
        yield from submitting(admin, team)
        yield from workbench_in_browser(admin, team[0])
        yield from exporting(admin, many[:10_000])
        yield "Idle memory after all of that", _memory(server)


def _memory(server: Program) -> str:
    time.sleep(3)
    return f"{sum(process.memory_full_info().pss for process in server.family()) / 2**20:.0f} MB"


def _job(admin: Admin, path: str, **form: str) -> str:
    start = time.perf_counter()
    admin.post(admin.study + path, form)
    admin.wait()
    admin.wait("analyses")
    return f"{time.perf_counter() - start:.1f} s"


def _answering(admin: Admin, texts: list[str]) -> Figures:
    admin.start_study("\n".join(texts))
    link = admin.invite()
    first, *crowd = (Guest(admin.site, link) for _ in range(17))
    answers = ["\n".join(sorted(text.split(), key=len)[-3:]) for text in texts]

    assets = set(re.findall(r'"(/static/[^"]+\.(?:js|css))"', first.get(first.survey)))
    yield "Script and style of the survey", f"{sum(len(first.get(asset)) for asset in assets) / 1000:.0f} KB"
    saves = [seconds(partial(first.save, position, typed)) for position, typed in enumerate(answers, 1)]
    for name, sample in (("first", saves[:500]), ("last", saves[-500:])):
        yield f"Save three concepts, median of the {name} 500 of 10,000", f"{1000 * median(sample):.1f} ms"

    def save_some(guest: Guest) -> None:
        for position, typed in enumerate(answers[:100], 1):
            guest.save(position, typed)

    with ThreadPoolExecutor(len(crowd)) as pool:
        elapsed = seconds(lambda: list(pool.map(save_some, crowd)))
    yield "Saves a second from 16 annotators, none failed", f"{100 * len(crowd) / elapsed:.0f}"
    first.submit()
    yield "Clean and count the votes of 10,000 titles", f"{seconds(admin.wait):.1f} s"
