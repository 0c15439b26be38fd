"""The cleaners' pages in a study of 100,000 answered items, over HTTP."""

import re
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from statistics import median

import msgspec

from benchmarks.cleaning import untidy_answers
from benchmarks.tools import Figures, seconds
from tests.live.people import Admin
from tests.live.site import new_site

_ITEMS = 100_000


def measure(folder: Path) -> Figures:
    with new_site(folder) as site:
        site.serve()
        admin = Admin(site)
        study = admin.start_study("A first title")
        answers = msgspec.json.Encoder().encode_lines(untidy_answers(_ITEMS, "abc"))
        admin.post(admin.post(f"{study}texts/", file=("answers.jsonl", answers)), {"becomes": "answers"})
        yield (
            f"Import, clean and count {_ITEMS:,} titles, 3 annotators",
            f"{seconds(lambda: admin.wait(seconds=1800)):.0f} s",
        )
        page = admin.get(f"{study}cleaning/")
        yield "Waiting", re.findall(r"[\d,]+ proposals", page)[0]
        for path in ("", "?show=applied", "items/?from=90000", "items/?phrase=migraine"):
            taken = median(seconds(partial(admin.get, f"{study}cleaning/{path}")) for _ in range(9))
            yield f"Show cleaning/{path}, median", f"{1000 * taken:.0f} ms"

        def accept(path: str) -> float:
            return seconds(lambda: admin.post(path, {"deed": "accept"}))

        with ThreadPoolExecutor(2) as cleaners:
            verdicts = list(cleaners.map(accept, dict.fromkeys(re.findall(r'hx-post="([^"]+/changes/\d+/)"', page))))
        yield (
            "Accept the 25 most frequent, two at a time: median; worst",
            f"{1000 * median(verdicts):.0f}; {1000 * max(verdicts):.0f} ms",
        )
        yield "Until their items are fresh again", f"{seconds(admin.wait):.1f} s"
        phrase = re.findall(r'name="phrase" value="(\w+)"', admin.get(f"{study}cleaning/items/?from=2"))[0]
        merge = {"phrase": phrase, "wording": "something else", "everywhere": "on"}
        yield (
            "Edit a phrase throughout the study",
            f"{1000 * seconds(lambda: admin.post(f'{study}cleaning/items/2/', merge)):.0f} ms",
        )
