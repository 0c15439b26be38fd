"""The same work on a site of 10,000 titles and on one of 1,000,000. They take turns, so both meet the same noise."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import count, cycle
from pathlib import Path
from statistics import median

from benchmarks.marking import PLANS, annotators, start_round
from benchmarks.tools import Figures, seconds, titles
from benchmarks.web import PAGES
from tests.live.people import Admin, Guest
from tests.live.site import new_site


def measure(folder: Path) -> Figures:
    for (work, repeats, small), (*_, large) in zip(_work(folder, 10_000), _work(folder, 1_000_000), strict=True):
        pairs = [(seconds(small), seconds(large)) for _ in range(repeats)]
        few, many = (1000 * median(times) for times in zip(*pairs, strict=True))
        yield work, f"{few:.1f} ms; {many:.1f} ms, {many / few:.1f} times"


def _work(folder: Path, size: int) -> Iterator[tuple[str, int, Callable[[], object]]]:
    (folder := folder / str(size)).mkdir()
    texts = "\n".join(titles(size))
    # Two sites cannot share a broker.
    with new_site(folder, BROKER_URL="") as site:
        site.serve()
        admin = Admin(site)
        admin.start_study(texts, task="span")
        team = annotators(admin, 3)
        for name, plan in PLANS.items():
            for order, shuffle in (("in order", {}), ("shuffled", {"shuffled": "on"})):
                steps = map(next, cycle(start_round(admin, plan | shuffle, team)))
                yield f"Submit and get the next item: {name}, {order}", 300, partial(next, steps)
        yield "Open the workbench", 20, partial(team[0].get, team[0].survey)
        admin.wait()
        for page in PAGES:
            yield f"The coordinator's page /{page}", 10, partial(admin.get, admin.study + page)

        admin.start_study(texts)
        guest, positions = Guest(site, admin.invite()), count(1)
        yield "Open the survey", 10, partial(guest.get, guest.survey)
        yield "Save a list of three concepts", 300, lambda: guest.save(next(positions), "gout\nasthma\nmigraine")
