import json
import re

import pytest
from django.urls import reverse

from annotate.actions import jobs
from annotate.actions.vocabularies import choose_subset
from annotate.jobs import recognizing
from annotate.jobs.attempts import Attempt
from annotate.jobs.runner import perform
from annotate.models import Import, Job
from tests.annotate import scenes
from vocabulary.adjustments import Adjustments
from vocabulary.subsets import Subset


@pytest.fixture
def visit(coordinator):
    """GET a page of the study, or POST to it and let the jobs end. The study has a vocabulary."""
    scenes.add_vocabulary(coordinator)
    browser = scenes.browser_of(coordinator)

    def ask(route, *numbers, query="", **data):
        url = f"{reverse(route, args=[coordinator.study_id, *numbers])}?{query}"
        response = browser.post(url, data, follow=True) if data else browser.get(url, follow=True)
        scenes.work()
        return " ".join(scenes.text_of(response).split())

    return ask


def found(run):
    return [[mention.text for mention in row.mentions] for row in run.rows.order_by("position")]


def test_a_run_keeps_its_settings_and_what_they_hold_back(coordinator, visit):
    settings = {"threshold": "0.75", "blocked": "OLD:1", "blocked_pairs": "", "types": ["Disease"], "strict": "on"}
    visit("set_up_run", query="with=mapper", **settings)
    run = coordinator.study.runs.get()
    assert run.options == {"strict": True, "top_ranked_only": False, "longest_match": False}
    assert run.adjustments == Adjustments(0.75, ("Disease",), ("OLD:1",))
    assert (found(run), run.mention_count, run.held_back_count) == ([[], []], 0, 5)
    page = visit("run", 1)
    reasons = {*re.findall(r"held back: ([\w ]+)", page)}
    assert reasons == {"below the threshold", "of another semantic type", "a blocked concept"}
    assert "<mark>" not in page
    assert "strict model · not top-ranked only · threshold 0.75" in visit("runs")


def test_only_what_passes_is_exported_and_scored(coordinator, voters, visit):
    scenes.freeze(coordinator)
    visit("set_up_run", threshold="0", blocked_pairs="Migraines = X:5")
    first = json.loads(visit("download_run", 1, "jsonl").partition(' {"id"')[0])
    assert [mention["text"] for mention in first["annotations"]["dictionary"]] == ["Aspirin"]
    assert scenes.result(coordinator, "scores").systems[0].scores["exact"].counts.gold_matched == 3


def test_a_run_is_adjusted_anew_without_the_recognizer(coordinator, visit, monkeypatch):
    visit("set_up_run", threshold="0", blocked="X:6")
    monkeypatch.delattr("recognizers.dictionary.Dictionary.recognize")
    assert 'value="X:6"' in visit("adjust_run", 1)
    visit("adjust_run", 1, threshold="0", blocked="X:5")
    assert [found(run)[0] for run in coordinator.study.finished_runs] == [["Aspirin"], ["migraine"]]


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"threshold": "2"}, "less than or equal to 1"),
        ({"threshold": "nan"}, "Enter a number"),
        ({"blocked": "X:77"}, "no concept “X:77” to block"),
        ({"blocked_pairs": "migraine"}, "NAME=ID"),
        ({"types": ["Gene"]}, "Select a valid choice"),
    ],
)
def test_a_bad_setting_starts_nothing_and_tries_nothing(coordinator, visit, given, message):
    assert message in visit("set_up_run", **{"threshold": "0"} | given)
    assert message in visit("set_up_run", **{"threshold": "0"} | given, action="try", sentence="migraine")
    assert not coordinator.study.runs.exists()


@pytest.mark.parametrize("name", ["dictionary", "mapper"])
def test_each_mention_leads_to_its_candidates(coordinator, visit, name):
    scenes.recognize(coordinator, name)
    page = visit("run", 1)
    assert "<mark>Heart attack</mark> after <mark>breast cancer</mark>" in page
    anchors = re.findall(r'items/2/#(at-\d+)"', page)
    explanation = visit("run_item", 1, 2)
    assert re.findall(r'id="(at-\d+)"', explanation) == anchors == ["at-0", "at-19"]
    assert "“cancer” as the name “Cancer”" in explanation
    assert "has changed since" not in explanation


def test_an_explanation_says_when_the_recognizer_has_changed(coordinator, visit):
    scenes.recognize(coordinator).rows.update(mentions=[])
    assert "has changed since this run" in visit("run_item", 1, 1)


def test_a_sentence_is_tried_with_the_runs_settings_and_stays_text(coordinator, visit):
    visit("set_up_run", threshold="0.6")
    page = visit("try_run", 1, sentence="<b>MI</b> or migraine")
    assert "&lt;b&gt;MI&lt;/b&gt; or <mark>migraine</mark>" in page
    assert "held back: below the threshold" in page
    assert "at most 5,000 characters" in visit("try_run", 1, sentence="a" * 5001)
    assert "Type a sentence" in visit("try_run", 1, sentence=" ")


def test_a_failed_item_is_shown_and_is_in_no_score(coordinator, voters, brittle, visit):
    scenes.freeze(coordinator)
    assert "Run the brittle on 2 items" in visit("runs")
    visit("start_run", recognizer="brittle")
    failures = visit("run", 1, query="show=failed")
    assert "failed on this text: ValueError: no &lt;b&gt;drugs&lt;/b&gt;." in failures
    assert "Heart attack" not in failures
    result = scenes.result(coordinator, "scores")
    assert (result.items, result.systems[0].failed_items, result.systems[0].scores["exact"].recall) == (1, 1, 1)
    results = visit("results")
    assert ("brittle failed on" in results, "is older than" in results) == (True, False)


def test_a_failure_survives_export_and_import_or_is_refused(coordinator, brittle, visit):
    scenes.recognize(coordinator, "brittle")
    assert "CSV cannot say" in visit("download_run", 1, "csv")
    assert "would seem to have found nothing" in scenes.export(coordinator, "run", 1, "pubtator").job.error
    exported = scenes.export(coordinator, "run", 1).file.read()
    other = scenes.new_study(coordinator.user)
    scenes.add_texts(other, exported, "run.jsonl", becomes=Import.Becomes.RUN)
    run = other.study.runs.get()
    assert (run.failed_count, run.rows.get(position=1).failure) == (1, "ValueError: no <b>drugs</b>")
    assert [item.meta for item in other.study.items] == [{}, {}]


def test_the_studys_subset_filters_an_imported_run(coordinator, visit):
    scenes.recognize(coordinator)
    exported = scenes.export(coordinator, "run", 1).file.read()
    choose_subset(by=coordinator, subset=Subset(types=("Drug",)))
    scenes.add_texts(coordinator, exported, "run.jsonl", becomes=Import.Becomes.RUN)
    run = coordinator.study.latest_run
    assert (found(run), run.mention_count, run.held_back_count) == ([["Aspirin"], []], 1, 3)
    assert "held back: outside the vocabulary’s subset" in visit("run", 2)


def test_a_run_that_fails_on_every_item_is_no_run(brittle):
    me = scenes.new_study(scenes.account("grace"))
    scenes.add_texts(me, "Aspirin")
    scenes.add_vocabulary(me)
    run = scenes.recognize(me, "brittle")
    assert (run.number, "no answer for any item. On the first: ValueError" in run.job.error) == (None, True)


@pytest.fixture
def slow_run(coordinator, visit, monkeypatch):
    """Of 10 items, by a recognizer that uses up a chunk's time on each."""
    monkeypatch.setattr(recognizing, "_CHUNK_SECONDS", 0)
    monkeypatch.setattr(recognizing, "_FIRST_READ", 1)
    scenes.add_texts(coordinator, "Migraine\n" * 8)
    return jobs.start_run(by=coordinator, draft=jobs.draft_run(study=coordinator.study, recognizer="dictionary"))


def test_a_chunk_that_takes_long_leaves_its_rest_to_others(slow_run):
    scenes.work()
    slow_run.refresh_from_db()
    assert (slow_run.job.parts.count(), slow_run.rows.count(), slow_run.mention_count) == (10, 10, 12)


def test_a_chunk_that_is_tried_again_writes_each_item_once(slow_run):
    slow_run.rows.create(item=slow_run.study.items.first(), position=1, mentions=[])
    scenes.work()
    assert found(slow_run)[0] == ["Aspirin", "migraine"]


def test_a_chunk_that_outlives_its_run_does_nothing(slow_run):
    Job.objects.filter(pk=slow_run.job_id).update(state=Job.State.CANCELLED)
    perform(Attempt.claim(slow_run.job.parts.get().pk))
    assert (slow_run.rows.count(), slow_run.job.parts.get().state) == (0, "failed")
