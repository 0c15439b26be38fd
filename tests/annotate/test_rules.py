from datetime import timedelta

import pytest
from django.db import transaction
from django.urls import reverse

from annotate.actions import jobs
from annotate.actions.derivation import derive, mark_item_stale, store_derived
from annotate.actions.members import exclude_annotator
from annotate.actions.studies import choose_rule
from annotate.jobs.attempts import Attempt
from annotate.jobs.dispatcher import dispatch
from annotate.jobs.runner import perform
from annotate.models import Job, Role, RuleComparison, StoredFit, Study
from tests.annotate import scenes
from tests.builders import read


def page(member, route, **query):
    return scenes.browser_of(member).get(reverse(route, args=[member.study_id], query=query))


def compare(coordinator):
    scenes.browser_of(coordinator).post(reverse("compare_rules", args=[coordinator.study_id]))
    scenes.work()
    return RuleComparison.objects.get().alternatives


def gold_mentions():
    return [row.derived.gold for row in Study.objects.get().fresh_consensus]


def fits():
    return Job.objects.filter(kind=Job.Kind.FIT).count()


def do_due_jobs(pause=timedelta()):
    dispatch(lambda job_id: perform(Attempt.claim(job_id)), pause)


@pytest.fixture
def learned(coordinator, voters):
    choose_rule(by=coordinator, rule="reliability")
    scenes.work()


@pytest.mark.parametrize("name", ["fao30-lists.jsonl", "eco-collectf"])
def test_the_pages_and_the_command_line_give_the_same_gold(reference, goldsmith, tmp_path, name):
    goldsmith("convert", reference / "data/multi-annotator" / name, "--out", "answers.jsonl")
    goldsmith("consensus", "answers.jsonl", "--rule", "reliability", "--out", "gold.jsonl")
    me = scenes.new_study(scenes.account("cora"), task="list" if "lists" in name else "span")
    choose_rule(by=me, rule="reliability")
    assert not scenes.add_texts(me, (tmp_path / "answers.jsonl").read_text(), "a.jsonl", becomes="answers").error
    assert gold_mentions() == [document.annotations["consensus"] for document in read(tmp_path / "gold.jsonl")]


def test_new_answers_and_exclusions_are_learned_from_without_anyone_asking(coordinator, voters, guest, learned):
    assert [name for name, _ in StoredFit.of(coordinator.study_id).ranking()][-1] == voters[2].pseudonym
    before = gold_mentions()
    scenes.submit(guest, "aspirin", "cancer")
    assert guest.pseudonym in StoredFit.of(coordinator.study_id).listed.annotators
    exclude_annotator(by=coordinator, member=guest, reason="Late")
    scenes.work()
    assert (gold_mentions(), fits()) == (before, 3)


def test_a_decision_keeps_the_fit_and_the_other_scores(coordinator, learned):
    [aspirin, _], second = gold_mentions()
    scenes.decide(coordinator, "migraine", "reject")
    assert gold_mentions() == [[aspirin], second]
    scenes.work()
    assert fits() == 1


def test_a_burst_waits_for_one_fit_and_the_pages_say_so_meanwhile(coordinator, voters, learned):
    for member in voters[1:]:
        exclude_annotator(by=coordinator, member=member, reason="Late")
        Job.objects.filter(kind=Job.Kind.REFRESH).delete()
        for _ in range(3):
            do_due_jobs(timedelta(minutes=1))
    assert (fits(), len(gold_mentions())) == (1, 2)
    for route in ("consensus", "releases", "rule"):
        assert "The gold is provisional" in page(coordinator, route).text
    scenes.work()
    assert fits() == 2
    assert "provisional" not in page(coordinator, "consensus").text


def test_a_release_is_made_from_a_fresh_fit_and_records_it(coordinator, voters, learned):
    exclude_annotator(by=coordinator, member=voters[2], reason="Late")
    release = jobs.start_release(by=coordinator)
    perform(Attempt.claim(release.job_id))
    release.refresh_from_db()
    scenes.work()
    assert list(release.summary.fit.listed.annotators) == [voter.pseudonym for voter in voters[:2]]
    assert [row.derived.gold for row in release.rows.order_by("position")] == gold_mentions()
    assert (release.study_version, fits()) == (Study.objects.get().version, 1)


def test_a_result_from_an_earlier_fit_is_never_stored(coordinator, voters, learned):
    study = Study.objects.get()
    exclude_annotator(by=coordinator, member=voters[2], reason="Late")
    scenes.work()
    mark_item_stale(study, study.items[0])
    rows = list(study.stale_consensus)
    with transaction.atomic():
        store_derived(study, rows, derive(study, rows))
    assert study.stale_consensus.count() == 1


def test_a_fit_that_stops_halfway_is_taken_up_again(coordinator, voters, learned, monkeypatch):
    exclude_annotator(by=coordinator, member=voters[2], reason="Late")
    with monkeypatch.context() as patch:
        patch.setattr("annotate.jobs.fitting.derive", lambda *_: 1 / 0)
        scenes.work()
    halfway = gold_mentions()
    assert "reliability failed" in page(coordinator, "consensus").text
    monkeypatch.setattr("annotate.jobs.fitting._RETRY_AFTER", timedelta())
    scenes.work()
    assert not Study.objects.get().awaits_fit
    assert gold_mentions() != halfway


def test_the_comparison_foretells_each_rule_and_each_exclusion(coordinator, voters):
    scenes.decide(coordinator, "headache", "accept")
    alternatives = compare(coordinator)

    def shift_from(today):
        scenes.work()
        now = {(place, text) for place, texts in enumerate(scenes.gold(coordinator)) for text in texts}
        return len(now - today), len(today - now)

    today = {(place, text) for place, texts in enumerate(scenes.gold(coordinator)) for text in texts}
    assert (alternatives.gold, list(alternatives.rules)[-3:]) == (4, ["any", "2", "3"])
    for rule, shift in reversed(alternatives.rules.items()):
        choose_rule(by=coordinator, rule=rule)
        assert shift_from(today) == (shift.gained, shift.lost), rule
    exclude_annotator(by=coordinator, member=voters[0], reason="Late")
    shift = alternatives.without[voters[0].pseudonym]
    assert shift_from(today) == (shift.gained, shift.lost) == (0, 2)


def test_a_number_opens_its_items(coordinator, voters):
    compare(coordinator)
    assert "rule/items/?rule=all" in page(coordinator, "rule").text
    assert "headache <small>1 vote" in page(coordinator, "rule_items", rule="any").text
    assert "migraine <small>2 votes" in page(coordinator, "rule_items", without=voters[0].pseudonym).text
    assert page(coordinator, "rule_items", without="nobody").status_code == 404


def test_the_comparison_changes_nothing_and_says_when_it_is_stale(coordinator, voters, guest):
    version = Study.objects.get().version
    compare(coordinator)
    assert Study.objects.get().version == version
    assert "out of date" not in page(coordinator, "rule").text
    scenes.submit(guest, "gout", "gout")
    assert "out of date" in page(coordinator, "rule").text
    assert len(compare(coordinator).without) == 4


def test_a_coordinator_who_still_owes_answers_sees_no_comparison(coordinator, voters):
    compare(coordinator)
    blind = scenes.join(coordinator, Role.COORDINATOR, scenes.join(coordinator, user=scenes.account("bea")).user)
    assert "What each rule would give" in page(coordinator, "rule").text
    assert "What each rule would give" not in page(blind, "rule").text


def test_a_study_without_answers_has_nothing_to_compare(coordinator):
    assert compare(coordinator).items == 0
    assert "Once annotators have submitted" in page(coordinator, "rule").text
