import html
import re

import pytest
from django.urls import reverse

from annotate.actions import vocabularies
from annotate.models import Study
from annotate.models.analyses import tag_key
from annotate.models.material import Choice, material_of, setting_of
from tests.annotate import scenes
from tests.builders import MEDICINE

TEXTS = """id,text,split
1,Aspirin in migraine,train
2,Aspirin after mitral regurgitation,train
3,Aspirin for ovarian cancer,test
"""
GOLD = "item,concept\n1,X:5\n2,X:1\n3,X:4\n"


@pytest.fixture
def me():
    me = scenes.new_study(scenes.account("cora"), task="span")
    scenes.add_texts(me, TEXTS, "texts.csv")
    scenes.add_vocabulary(me)
    scenes.add_texts(me, GOLD, "gold.csv", becomes="release")
    scenes.recognize(me)
    return me


def tab(me, name="tuning", **query):
    client, address = scenes.browser_of(me), reverse("analysis", args=[me.study_id, name], query=query)
    client.post(address)
    scenes.work()
    return html.unescape(client.get(address).text)


def send(me, route, page, **data):
    """As the page's own form would be, with the first of each list of settings."""
    action = re.search(rf'action="({reverse(route, args=[me.study_id])}[^"]*)"', page)[1]
    given = dict.fromkeys(re.findall(r'<select id="(genre[^"]+)"', page), 0) | dict(
        re.findall(r'name="(seen)" value="(\d+)"', page)
    )
    return scenes.browser_of(me).post(action, given | data, follow=True).text


def proposals(page):
    return re.findall(r'name="proposal" value="([^"]+)"', page)


def test_proposals_are_approved_settings_frozen_and_only_then_is_test_shown(me):
    assert "1 test item stay hidden" in tab(me, "scores")
    assert scenes.result(me, "scores").items == 2
    study = Study.objects.get()
    choice = Choice(study.latest_release, (study.latest_run,))
    assert [bool(item.outputs) for item in material_of(choice, setting_of(choice)).items()] == [True, True, False]

    page = tab(me)
    assert "Scores on 1 test item" not in page
    send(me, "approve_proposals", page, proposal=proposals(page))
    page = tab(me)
    assert Study.objects.get().vocabulary.overlay.clusters == (("X:1", "X:2"),)
    assert [rung.f1 for rung in scenes.result(me, "tuning").genres[0].runs[0].ladder[:2]] == [2 / 3, 1]

    send(me, "freeze_settings", page)
    page = tab(me)
    assert "1 block (frozen)" in page
    assert scenes.result(me, "tuning").genres[0].held_out[0].runs["Run 1: dictionary"]["concept"].f1 == 1
    assert "are post hoc" not in page + tab(me, "scores")
    assert scenes.result(me, "scores").items == 3
    assert "frozen already" in send(me, "freeze_settings", page)


def test_a_change_after_the_freeze_is_post_hoc_and_the_same_run_again_is_not(me):
    send(me, "freeze_settings", tab(me))
    scenes.recognize(me)
    assert "are post hoc" not in tab(me)
    scenes.recognize(me, "mapper")
    for name in ("scores", "failures"):
        assert "Run 3: mapper are post hoc: it was set up after" in tab(me, name)

    vocabularies.add_cluster(by=me, ids=["X:3", "X:4"])
    page = tab(me, run=1)
    assert "post hoc: the clusters were changed" in page
    send(me, "freeze_settings", page, **{"genre-0-run-1": 1})
    assert "post hoc: its settings were changed" in tab(me, run=1)


def test_a_form_from_an_outdated_page_does_nothing(me):
    page = tab(me)
    send(me, "approve_proposals", page, proposal=proposals(page)[-1])
    assert "so nothing was done" in send(me, "freeze_settings", page)
    page = tab(me)
    assert "Choose the settings of" in send(me, "freeze_settings", page, **{"genre-0-run-1": 999})
    assert not me.study.frozen_settings.exists()
    send(me, "withdraw_block", page, block=me.study.blocks.get().pk)
    assert not me.study.blocks.exists()


def test_a_study_without_splits_is_told_that_tuning_is_optimistic(coordinator, voters):
    scenes.add_vocabulary(coordinator)
    scenes.recognize(coordinator)
    scenes.freeze(coordinator)
    page = tab(coordinator)
    assert "the figures are optimistic" in page
    assert "Freeze the settings" not in page


def test_a_model_that_learned_from_the_studys_texts_is_marked_on_them():
    me = scenes.new_study(scenes.account("cora"))
    scenes.add_texts(
        me, "id,text,split\n1,Liver cancer,train\n2,Colon cancer,dev\n3,Lung cancer,holdout\n", "texts.csv"
    )
    scenes.add_vocabulary(me, MEDICINE)
    scenes.add_texts(me, "item,mention\n1,liver cancer\n2,colon cancer\n3,lung cancer\n", "gold.csv", becomes="release")
    client = scenes.browser_of(me)
    client.post(reverse("train", args=[me.study_id]), {"types": "Disease", "with_study_texts": "on"})
    scenes.work()
    client.post(reverse("run_model", args=[me.study_id, 1]), {"threshold": "0.3"})
    scenes.work()
    send(me, "freeze_settings", tab(me))
    assert "was trained on the text of" in tab(me, "scores")
    assert scenes.result(me, "scores").systems[0].training.same_text == 1


def test_scores_and_failures_say_that_they_are_not_of_the_frozen_settings_and_tunings_items_are(me):
    page = tab(me)
    send(me, "approve_proposals", page, proposal=proposals(page))
    assert "as it was run, and not" not in tab(me, "scores")
    send(me, "freeze_settings", tab(me))
    for name in ("scores", "failures"):
        assert "Run 1: dictionary as it was run, and not with its frozen settings" in tab(me, name)

    def opened(tag):
        address = reverse("analysis_items", args=[me.study_id, "tuning"], query={"tag": tag_key(tag)})
        return scenes.browser_of(me).get(address).text

    tab(me)
    passing, held_back = opened("genre-0-test").partition("<dt>Run 1</dt>")[2].split("Held back:")
    assert ("Aspirin" in passing, "ovarian cancer" in passing, "Aspirin" in held_back) == (False, True, True)
    assert "each run’s own, as it was run" in opened("genre-0")


def test_a_run_that_is_older_than_every_test_item_is_not_frozen():
    me = scenes.new_study(scenes.account("cora"), task="span")
    header, *train, test = TEXTS.splitlines()
    scenes.add_texts(me, "\n".join([header, *train]), "texts.csv")
    scenes.add_vocabulary(me)
    scenes.recognize(me)
    scenes.add_texts(me, f"{header}\n{test}", "more.csv")
    scenes.add_texts(me, GOLD, "gold.csv", becomes="release")
    page = tab(me)
    assert "Run 1 is older than every test item" in page
    send(me, "freeze_settings", page)
    assert not me.study.frozen_settings.exists()
    scenes.recognize(me)
    send(me, "freeze_settings", tab(me, run=2))
    assert "Scores on 1 test item" in tab(me, run=2)
