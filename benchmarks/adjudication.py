"""The adjudicator's pages, over HTTP, for 10,000 titles that six simulated annotators marked."""

import html
import re
from functools import partial
from pathlib import Path
from random import Random
from statistics import median

import msgspec

from benchmarks.statistics import simulated_answers
from benchmarks.tools import Figures, seconds, titles
from tests.live.people import Admin
from tests.live.site import new_site


def measure(folder: Path) -> Figures:
    random = Random(2)
    documents = (simulated_answers(str(number), text, "spans", random) for number, text in enumerate(titles(10_000)))
    lines = msgspec.json.Encoder().encode_lines(documents).decode()
    with new_site(folder) as site:
        site.serve()
        admin = Admin(site)
        start = partial(admin.start_study, lines, "answers.jsonl", {"becomes": "answers"}, task="span")
        yield "Import 60,000 answers, and count their votes", f"{seconds(start):.1f} s"
        pages = [admin.get(f"{admin.study}adjudication/")]
        yield "Open disputes", re.findall(r'class="count">([\d,]+)', pages[0])[0]

        def reject() -> None:
            [action, *_] = re.findall(r'action="([^"]+/decide/[^"]*)"', pages[-1])
            [choice] = re.findall(r'value="(reject [^"]+)"', pages[-1])
            pages.append(admin.request("POST", html.unescape(action), data={"choice": choice}).text)

        def job(path: str, section: str) -> None:
            admin.post(admin.study + path)
            admin.wait(section, 600)

        yield "Freeze a release", f"{seconds(partial(job, 'releases/', 'releases')):.1f} s"
        admin.wait("analyses", 600)
        yield "Decide and show the next dispute, median", f"{1000 * median(seconds(reject) for _ in range(100)):.0f} ms"
        yield "Check consistency", f"{seconds(partial(job, 'adjudication/consistency/', 'consistency')):.1f} s"
        job("releases/", "releases")
        admin.wait("analyses", 600)
        yield "Compare two releases", f"{seconds(partial(job, 'releases/2/compare/?with=1', 'comparison')):.1f} s"
