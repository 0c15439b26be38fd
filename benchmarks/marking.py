"""The span task as other tools were measured: annotators with accounts, and three marks on each title."""

import json
import time
import uuid
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import islice
from statistics import median

from benchmarks.tools import Figures, seconds
from tests.live.people import ADMIN, Admin, Guest, first_words

PLANS: dict[str, dict[str, object]] = {
    "everyone does all": {"assignment": "all"},
    "each item to two": {"assignment": "some", "overlap": 2},
    "a fifth doubled": {"assignment": "share", "doubled": 20},
}
_CROWD_SECONDS = 15


def annotators(admin: Admin, count: int) -> list[Guest]:
    accounts = (ADMIN | {"email": f"{uuid.uuid4().hex}@example.org"} for _ in range(count))
    return [Guest(admin.site, admin.invite("annotator"), account) for account in accounts]


def start_round(admin: Admin, plan: dict[str, object], team: list[Guest]) -> list[Iterator[object]]:
    """Each step of the results submits one item and gets the next."""
    admin.post(f"{admin.study}rounds/", {"items": "all", **plan})
    admin.wait()
    turns: list[Iterator[object]] = [annotator.mark_first_words() for annotator in team]
    for steps in turns:
        next(steps)
    return turns


def _a_second(turns: list[Iterator[object]]) -> float:
    start = time.perf_counter()

    def work(steps: Iterator[object]) -> int:
        return next(done for done, _ in enumerate(steps, 1) if time.perf_counter() > start + _CROWD_SECONDS)

    with ThreadPoolExecutor(len(turns)) as pool:
        return sum(pool.map(work, turns)) / (time.perf_counter() - start)


def submitting(admin: Admin, team: list[Guest]) -> Figures:
    [alone] = start_round(admin, PLANS["everyone does all"], team[:1])
    spent = median(seconds(partial(next, alone)) for _ in range(300))
    yield "Submit three spans and get the next item, median", f"{1000 * spent:.1f} ms"
    for name, plan in islice(PLANS.items(), 2):
        rate = _a_second(start_round(admin, plan, team))
        yield f"The same, a second, from {len(team)} annotators: {name}", f"{rate:.0f}"
    admin.wait()


def exporting(admin: Admin, texts: list[str]) -> Figures:
    lines = "\n".join(json.dumps({"text": text, "annotations": {"a": first_words(text)}}) for text in texts)
    admin.start_study("A first title", task="span")

    def bring_in() -> None:
        admin.post(admin.post(f"{admin.study}texts/", file=("marks.jsonl", lines.encode())), {"becomes": "answers"})
        admin.wait()

    def take_out(format_name: str) -> None:
        admin.post(f"{admin.study}exports/", {"content": "typed now", "format": format_name, "with_texts": "on"})
        admin.wait("exports")
        admin.request("GET", admin.latest_export())

    yield f"Import {len(texts):,} titles with three spans each, and count the votes", f"{seconds(bring_in):.1f} s"
    for name in ("jsonl", "csv", "xlsx", "bioc-xml"):
        yield f"Export them as {name}, by a job", f"{seconds(partial(take_out, name)):.2f} s"
