import re

from tests.annotate import scenes
from tests.annotate.test_adjudicating import Desk


def test_a_failure_is_resorted_outlives_a_new_run_and_is_undone(coordinator, voters, visit):
    scenes.add_vocabulary(coordinator)
    scenes.decide(coordinator, "headache", "accept")
    scenes.freeze(coordinator)
    scenes.recognize(coordinator)
    assert "No concept has this name." in visit("analysis", "failures")
    page = Desk(coordinator, "results/failures/resort/")
    [group] = re.findall(r'name="group" value="(\w+)"', page.html)
    assert "Choose one of the listed kinds" in page.press("Re-sort", group=group, cause="spurious").text
    assert "cora put it under “unknown” in 1" in page.press("Re-sort", group=group, cause="unknown", item="1").text
    assert "out of date" in visit("analysis", "failures")
    scenes.recognize(coordinator)
    assert "Unknown (re-sorted)" in visit("analysis", "failures")
    Desk(coordinator, "results/failures/resort/").press("Undo")
    visit("analysis", "failures", post={})
    assert "re-sorted" not in visit("analysis", "failures")
