import hashlib
import json

import msgspec
import pytest
from django.db import transaction
from django.urls import reverse

from annotate.actions import jobs
from annotate.actions.derivation import derive, store_derived
from annotate.actions.members import exclude_annotator
from annotate.actions.studies import choose_rule
from annotate.demo.studies import add_demo
from annotate.models import Member, Study
from corpus.errors import InputError
from tests.annotate import scenes

AGREED = [["aspirin", "migraine"], ["breast cancer"]]


def test_the_consensus_forms_by_itself_without_drafts(coordinator, voters, guest, visit):
    scenes.type_answer(guest, 1, "headache")
    assert scenes.gold(coordinator) == AGREED
    assert '<span class="typed boxed">the aspirin.</span>' in visit("cleaning")
    assert "2 of 3" in visit("consensus")


def test_a_vocabulary_joins_synonyms(coordinator, voters):
    scenes.add_vocabulary(coordinator)
    assert scenes.gold(coordinator)[1] == ["breast cancer", "heart attack"]


def test_an_exclusion_needs_a_reason_and_can_be_undone(coordinator, voters, visit):
    visit("exclude", voters[0].pk, post={"reason": " "})
    assert scenes.gold(coordinator) == AGREED
    visit("exclude", voters[0].pk, post={"reason": "Rephrased the titles"})
    assert scenes.gold(coordinator) == [["aspirin"], []]
    visit("include", voters[0].pk, post={})
    assert scenes.gold(coordinator) == AGREED


def test_a_result_computed_before_a_change_is_never_stored_after_it(coordinator, voters):
    choose_rule(by=coordinator, rule="all")
    study = Study.objects.get()
    rows = list(study.stale_consensus)
    results = derive(study, rows)
    exclude_annotator(by=coordinator, member=voters[2], reason="Late")
    with transaction.atomic():
        store_derived(study, rows, results)
    assert study.stale_consensus.count() == 2


def test_a_release_is_fresh_when_made_and_never_changes(coordinator, voters, guest, visit):
    choose_rule(by=coordinator, rule="all")
    release = scenes.freeze(coordinator)
    scenes.submit(guest, "gout", "gout")
    downloaded = visit("download_release", 1, "gold", "jsonl")
    assert [json.loads(line) for line in downloaded.splitlines()] == [
        {
            "id": "1",
            "text": scenes.TITLES[0],
            "meta": {"voters": 3},
            "annotations": {"gold": [{"text": "aspirin", "votes": 3}]},
        },
        {"id": "2", "text": scenes.TITLES[1], "meta": {"voters": 3}, "annotations": {"gold": []}},
    ]
    assert hashlib.sha256(downloaded.encode()).hexdigest() == release.summary.checksum
    assert "have changed since" in visit("results")


def test_drafts_alone_are_explained_and_not_frozen(coordinator, guest, visit):
    scenes.type_answer(guest, 1, "gout")
    assert "drafts do not count" in visit("releases")
    with pytest.raises(InputError, match="nothing to freeze"):
        jobs.start_release(by=coordinator)


def test_a_study_without_a_vocabulary_has_agreement(coordinator, voters, visit):
    scenes.freeze(coordinator)
    # The pairs share 3 of 8, 1 of 7 and 1 of 7 mentions.
    assert f">{(6 / 8 + 2 / 7 + 2 / 7) / 3:.1%}<" in visit("analysis", "agreement")


def test_the_pages_and_the_command_line_give_the_same_figures(coordinator, voters, visit, goldsmith, tmp_path):
    scenes.add_vocabulary(coordinator)
    scenes.freeze(coordinator)
    scenes.recognize(coordinator)
    (tmp_path / "gold.csv").write_text(visit("download_release", 1, "gold", "csv"))
    (tmp_path / "answers.csv").write_text(visit("download_release", 1, "answers", "csv"))
    (tmp_path / "run.jsonl").write_text(visit("download_run", 1, "jsonl"))
    vocab = ("--vocab", coordinator.study.vocabulary.stored.file.path, "--json")
    scoring = scenes.result(coordinator, "scores")

    printed = goldsmith("score", "gold.csv", "run.jsonl", "--answers", "answers.csv", *vocab)
    assert printed["systems"][0]["exact"] == msgspec.to_builtins(scoring.systems[0].scores["exact"])
    assert printed["systems"][0]["exact"]["f1"] == 1
    assert printed["ceiling"]["everyone"]["scores"]["exact"]["f1"] == scoring.ceiling.everyone.scores["exact"].f1
    ours = scenes.result(coordinator, "agreement").phrase.pairwise_f1
    assert goldsmith("agree", "answers.csv", *vocab)["phrase"]["pairwise_f1"].items() >= {
        "value": ours.value, "low": ours.low, "high": ours.high, "n": 2
    }.items()  # fmt: skip


def test_items_added_after_a_run_are_not_scored_as_misses(coordinator, guest):
    scenes.add_vocabulary(coordinator)
    scenes.recognize(coordinator)
    scenes.add_texts(coordinator, "Ovarian cancer")
    scenes.submit(Member.objects.get(pk=guest.pk), "aspirin", "heart attack", "ovarian cancer")
    scenes.freeze(coordinator)
    [run] = (result := scenes.result(coordinator, "scores")).systems
    assert (result.items, run.later_items, run.scores["exact"].recall) == (2, 1, 1)


def test_the_demo_is_added_once_and_says_that_it_is_invented():
    add_demo()
    add_demo()
    _, finished = Study.objects.order_by("pk")
    client = scenes.browser_of(scenes.new_study(scenes.account("ada", is_admin=True)))
    page = client.get(reverse("results", args=[finished.pk])).text
    assert "are invented" in page
    assert "Weak precision, partial" in page
