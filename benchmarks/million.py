"""The same work on a study of 10,000 titles and on one of 1,000,000."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from statistics import median

from benchmarks.marking import PLANS, annotators, median_ms, start_round
from benchmarks.tools import Figures, seconds, titles
from benchmarks.web import page_ms
from tests.live.people import Admin, Guest
from tests.live.site import new_site


def measure(folder: Path) -> Figures:
    with new_site(folder) as site:
        site.serve()
        admin = Admin(site)
        small, large = (dict(_milliseconds(admin, "\n".join(titles(count)))) for count in (10_000, 1_000_000))
    for work, spent in small.items():
        yield work, f"{spent:.1f} ms; {large[work]:.1f} ms, {large[work] / spent:.1f} times"


def _milliseconds(admin: Admin, texts: str) -> Iterator[tuple[str, float]]:
    admin.start_study(texts, task="span")
    team = annotators(admin, 3)
    for name, plan in PLANS.items():
        for order, shuffle in (("in order", {}), ("shuffled", {"shuffled": "on"})):
            yield f"Submit and get the next item: {name}, {order}", median_ms(start_round(admin, plan | shuffle, team))
    yield "Open the workbench", 1000 * median(seconds(partial(team[0].get, team[0].survey)) for _ in range(20))
    admin.wait()
    yield from ((f"The coordinator's page /{page}", spent) for page, spent in page_ms(admin).items())

    admin.start_study(texts)
    guest = Guest(admin.site, admin.invite())
    saves = (seconds(partial(guest.save, position, "gout\nasthma\nmigraine")) for position in range(1, 301))
    yield "Save a list of three concepts", 1000 * median(saves)
