import json

import pytest
from django.urls import reverse

from tests.annotate import scenes


@pytest.fixture
def me():
    """The coordinator of a study without a vocabulary."""
    me = scenes.new_study(scenes.account("grace"))
    items = [{"id": "MP:000345", "text": "Lüng\u00a0Cancer"}, {"id": "2", "text": "crash"}]
    scenes.add_texts(me, "\n".join(map(json.dumps, items)), "texts.jsonl")
    return me


def page(me, route, *numbers, **posted):
    browser, url = scenes.browser_of(me), reverse(route, args=[me.study_id, *numbers])
    response = browser.post(url, posted, follow=True) if posted else browser.get(url, follow=True)
    scenes.work()
    return scenes.text_of(response)


def test_it_is_offered_only_where_the_operator_has_named_it(me, monkeypatch):
    monkeypatch.delenv("GOLDSMITH_METAMAP", raising=False)
    assert "Run MetaMap" not in page(me, "runs")
    assert "No recognizer is called" in page(me, "start_run", recognizer="metamap")


def test_an_installed_one_runs_as_a_job_and_never_in_a_request(me, metamap, monkeypatch):
    assert "Run MetaMap on 2 items" in page(me, "runs")
    page(me, "start_run", recognizer="metamap")
    run = me.study.runs.get()
    assert (run.number, run.mention_count, run.failed_count) == (1, 2, 1)
    monkeypatch.delattr("subprocess.Popen")
    assert "Try it" not in page(me, "run", 1)
    assert "“Cancer” as the name" in page(me, "run_item", 1, 1)


def test_its_input_goes_out_and_its_output_comes_back_as_a_run_with_a_trace(me, reference):
    assert page(me, "metamap_input") == "MP:000345|Lung Cancer\n2|crash\n"
    upload = scenes.upload(me, (reference / "samples/metamap/mm2008-noformat-medline-input.xml").read_bytes(), "out")
    assert '<option value="run" selected>' in page(me, "preview", upload.pk)
    page(me, "preview", upload.pk, becomes="run")
    explanation = page(me, "run_item", 1, 1)
    assert ("<mark>Lüng\u00a0Cancer</mark>" in explanation, "not in the best mapping" in explanation) == (True, True)

    page(me, "adjust_run", 1, threshold="0", blocked="C0684249")
    assert [run.mention_count for run in me.study.finished_runs] == [1, 2]
    assert "held back: a blocked concept" in page(me, "run_item", 2, 1)


def test_an_item_that_its_input_cannot_hold_comes_back_as_a_failure(me, reference):
    scenes.add_texts(me, json.dumps({"id": "zh-1", "text": "肺癌"}), "more.jsonl")
    upload = scenes.upload(me, (reference / "samples/metamap/mm2008-noformat-medline-input.xml").read_bytes(), "out")
    page(me, "preview", upload.pk, becomes="run")
    assert me.study.runs.get().failed_count == 1
    assert "no letter that MetaMap can read" in page(me, "run_item", 1, 3)
    assert "Item 3 · zh-1" in page(me, "run", 1)
    assert "Item 3 · zh-1" in page(me, "run_item", 1, 3)


def test_upload_output_leads_to_an_open_form(me):
    address = reverse("texts", args=[me.study_id]) + "?add=1"
    assert f'href="{address}">Upload output' in page(me, "runs")
    assert '<details class="card" open>' in scenes.text_of(scenes.browser_of(me).get(address))
