from collections import Counter
from concurrent.futures import ThreadPoolExecutor

from tests.live.people import Admin, Guest


def test_sixteen_annotators_at_once_give_each_item_exactly_two_answers(site):
    site.serve()
    admin = Admin(site)
    admin.start_study("\n".join(f"Gout in patient {number}" for number in range(120)), task="span")
    admin.post(f"{admin.study}rounds/", {"items": "all", "assignment": "some", "overlap": 2, "shuffled": "on"})
    link = admin.invite()
    guests = [Guest(site, link) for _ in range(16)]
    with ThreadPoolExecutor(16) as pool:
        served = list(pool.map(lambda guest: [item["position"] for item in guest.mark_first_words()], guests))
    # Someone may have begun the last items after all the others had run out.
    served.append([item["position"] for item in Guest(site, link).mark_first_words()])
    assert all(len(set(positions)) == len(positions) for positions in served)
    assert Counter(position for positions in served for position in positions) == dict.fromkeys(range(1, 121), 2)
