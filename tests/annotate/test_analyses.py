"""The frame of the results, with the corpus statistics and with an analysis that tells what it was given."""

import html
import re

import pytest
from django.urls import reverse
from msgspec import Struct
from msgspec.structs import replace

from annotate.actions import analyses as actions
from annotate.actions.jobs import cancel_job
from annotate.jobs import analysing
from annotate.models import Job, material
from annotate.rendering.analyses import ANALYSES
from annotate.rendering.analyses.analysis import Analysis
from annotate.rendering.blocks import Figure, Section, Sentence
from annotate.views.analyses import downloading, listing, showing
from tests.annotate import scenes


class Seen(Struct):
    runs: list[int]
    traced: int
    rule: str


def _measure(given, tags):
    items = list(given.items())
    for item in reversed(items):
        tags.add("every", item.position)
    traced = sum(output.trace is not None for item in items for output in item.outputs.values())
    return Seen([run.number for run in given.setting.runs], traced, given.setting.rule)


def _sections(seen):
    return [Section("Seen", [Sentence([Figure("all", opens="every"), f" {seen}"])])]


@pytest.fixture
def probe(monkeypatch):
    def register(**options):
        monkeypatch.setitem(ANALYSES, "probe", Analysis("Probe", Seen, _measure, _sections, **options))

    return register


@pytest.fixture
def change_setting(monkeypatch):
    def change(**fields):
        for module in (actions, analysing, downloading, listing, showing):
            monkeypatch.setattr(module, "setting_of", lambda choice: replace(material.setting_of(choice), **fields))

    return change


@pytest.fixture
def client(coordinator):
    return scenes.browser_of(coordinator)


def tab(me, name, **query):
    return reverse("analysis", args=[me.study_id, name], query=query)


def link(page, words):
    return html.unescape(re.search(rf'<a href="([^"]+)"[^>]*>{words}</a>', page)[1])


def test_the_corpus_is_counted_after_a_freeze_and_each_number_opens_its_items(coordinator, voters, client):
    scenes.add_vocabulary(coordinator)
    scenes.recognize(coordinator)
    scenes.freeze(coordinator)
    page = client.get(tab(coordinator, "corpus")).text
    assert "Compute the results" not in page
    items = client.get(link(page, "4 gold mentions")).text
    assert "2 items of release 1" in items
    assert reverse("released_item", args=[coordinator.study_id, 1, 2]) in items
    assert reverse("run_item", args=[coordinator.study_id, 1, 2]) in items
    assert "Annotator 3" in items
    assert "headache" in items


def test_a_table_and_a_chart_download(coordinator, voters, client):
    scenes.freeze(coordinator)
    page = client.get(tab(coordinator, "corpus")).text
    assert "<svg" in scenes.text_of(client.get(link(page, "SVG")))
    latex = client.get(link(page, "LaTeX"))
    assert latex["Content-Disposition"] == 'attachment; filename="pilot-release-1-corpus-corpus.tex"'
    assert r"All & 2 & 2 & 8 &" in scenes.text_of(latex)
    assert client.get(link(page, "LaTeX").replace(".tex", ".svg")).status_code == 404


def test_traces_are_made_only_for_an_analysis_that_asks(coordinator, voters, client, probe):
    scenes.add_vocabulary(coordinator)
    scenes.freeze(coordinator)
    for number, traced in ((1, 0), (2, 2)):
        probe(needs_traces=bool(traced))
        scenes.recognize(coordinator)
        assert f"runs=[{number}], traced={traced}" in client.get(tab(coordinator, "probe")).text


def test_another_choice_of_runs_is_computed_once_without_a_click(coordinator, voters, client, probe):
    probe(needs_runs=True)
    scenes.add_vocabulary(coordinator)
    scenes.freeze(coordinator)
    assert "Run a recognizer" in client.get(tab(coordinator, "probe")).text
    scenes.recognize(coordinator)
    scenes.recognize(coordinator, "mapper")
    both = tab(coordinator, "probe", run=[2, 1, "x"])
    assert "data-send-at-once" in client.get(both).text
    client.post(both)
    client.post(both)
    assert Job.objects.filter(state__in=Job.ACTIVE).count() == 1
    scenes.work()
    assert "runs=[1, 2]" in client.get(both).text
    assert coordinator.study.results.filter(analysis="corpus").count() == 1


def test_a_stale_result_says_so_until_it_is_replaced(coordinator, voters, client, probe, change_setting):
    probe()
    scenes.freeze(coordinator)
    change_setting(rule="all")
    page = client.get(address := tab(coordinator, "probe")).text
    assert "out of date" in page
    assert "half" in page
    assert "out of date" not in client.get(tab(coordinator, "corpus")).text
    client.post(address)
    cancel_job(job=Job.objects.get(state__in=Job.ACTIVE))
    page = client.get(address).text
    assert "Compute the results" in page
    assert "data-send-at-once" not in page
    client.post(address)
    scenes.work()
    assert "out of date" not in client.get(address).text
    assert coordinator.study.results.filter(analysis="probe").count() == 1


def test_no_list_shows_a_run_on_a_hidden_split(coordinator, voters, client, probe):
    probe()
    coordinator.study.items.filter(position=2).update(split="test")
    scenes.add_vocabulary(coordinator)
    scenes.recognize(coordinator)
    scenes.freeze(coordinator)
    assert "1 item of release 1" in client.get(link(client.get(tab(coordinator, "probe")).text, "all")).text
    items = client.get(link(client.get(tab(coordinator, "corpus")).text, "2 items")).text
    assert "2 items of release 1" in items
    assert items.count("<dt>Run 1</dt>") == 1


def test_items_come_a_page_at_a_time(coordinator, voters, client, probe, monkeypatch):
    probe()
    monkeypatch.setattr(listing, "_ON_A_PAGE", 1)
    scenes.freeze(coordinator)
    second = client.get(link(client.get(tab(coordinator, "probe")).text, "all") + "&page=2").text
    assert [title in second for title in scenes.TITLES] == [False, True]
