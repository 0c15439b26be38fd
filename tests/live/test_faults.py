import json
import re
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import count

import requests

from tests.builders import VOCABULARY
from tests.live.people import Admin, Guest
from tests.live.site import eventually


def test_a_run_survives_its_worker_being_killed(site):
    site.serve("--no-worker")
    worker = site.start("worker")
    admin = Admin(site)
    items = 20_000
    study = admin.start_study(f"Aspirin for {'severe ' * 100}migraine\n" * items)
    admin.add_vocabulary("v.csv", VOCABULARY.encode())

    admin.post(f"{study}runs/start/", {"recognizer": "dictionary"})
    eventually(lambda: re.search(r"\d of 20,000", admin.get(f"{study}jobs/")))
    worker.kill()
    eventually(lambda: "No worker is running" in admin.get(f"{study}runs/"))
    assert "Run 1" not in admin.get(f"{study}runs/")
    site.start("worker")
    admin.wait()

    output = [json.loads(line) for line in admin.get(f"{study}runs/1/output.jsonl").splitlines()]
    assert [(row["id"], len(row["annotations"]["dictionary"])) for row in output] == [
        (str(number), 2) for number in range(1, items + 1)
    ]
    assert "40,000 mentions in 20,000 items" in admin.get(f"{study}runs/")


def test_every_acknowledged_save_survives_the_server_being_killed(site):
    server = site.serve()
    admin = Admin(site)
    admin.start_study("Gout")
    link = admin.invite()
    with ThreadPoolExecutor(8) as pool:
        guests = list(pool.map(lambda _: Guest(site, link), range(8)))
        acknowledged = dict.fromkeys(guests, 0)

        def keep_typing(guest):
            with suppress(requests.ConnectionError, requests.exceptions.ChunkedEncodingError):
                for number in count(1):
                    guest.save(1, f"concept {number}")
                    acknowledged[guest] = number

        typing = pool.map(keep_typing, guests)
        try:
            eventually(lambda: min(acknowledged.values()) >= 10)
        finally:
            server.kill()
        list(typing)

    site.serve()
    for guest, last in acknowledged.items():
        # One more save may have been stored without its reply arriving.
        assert int(re.search(r"concept (\d+)</textarea>", guest.get(guest.survey))[1]) in (last, last + 1)


def test_a_single_use_link_admits_one_of_many_who_race_for_it(site):
    site.serve("--no-worker")
    site.start("worker")
    admin = Admin(site)
    study = admin.start_study("Gout")
    page = admin.get(admin.post(f"{study}people/", {"kind": "single", "count": 1}))
    [link] = re.findall(r'http[^"]+/join/[^"]+', page)

    def try_to_join(_):
        with suppress(requests.HTTPError):
            Guest(site, link)

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(try_to_join, range(8)))
    assert "1 annotator joined" in admin.get(study)
