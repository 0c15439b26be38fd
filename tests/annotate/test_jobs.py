from datetime import timedelta

import pytest
from django.urls import reverse
from django.utils import timezone

from annotate.actions import jobs
from annotate.actions.members import exclude_annotator
from annotate.jobs import freezing
from annotate.jobs.attempts import Attempt
from annotate.jobs.dispatcher import MOST_ATTEMPTS, dispatch
from annotate.jobs.runner import HANDLERS, perform
from annotate.models import Heartbeat, Item, Job, RunItem, Study
from corpus.errors import InputError
from corpus.formats.reading import AS_FOUND
from tests.annotate import scenes


@pytest.fixture
def job(coordinator):
    """An import of one more title."""
    return jobs.start_import(by=coordinator, upload=scenes.upload(coordinator, "Gout"), reading=AS_FOUND).job


@pytest.fixture
def long_run(coordinator, monkeypatch):
    monkeypatch.setattr(jobs, "ITEMS_IN_A_CHUNK", 1)
    scenes.add_texts(coordinator, "Migraine\n" * 8)
    scenes.add_vocabulary(coordinator)
    return jobs.start_run(by=coordinator, draft=jobs.draft_run(study=coordinator.study, recognizer="dictionary"))


def published():
    dispatch((sent := []).append)
    return sent


def let_time_pass():
    past = timezone.now() - timedelta(hours=1)
    Job.objects.update(lease_ends_at=past)
    Job.objects.exclude(published_at=None).update(published_at=past)


def state(job):
    job.refresh_from_db()
    return job.state


def test_a_message_that_arrives_twice_is_claimed_once(job):
    assert [bool(Attempt.claim(job.pk)) for _ in range(2)] == [True, False]


def test_a_lost_message_is_sent_again(job):
    assert (published(), published()) == ([job.pk], [])
    let_time_pass()
    assert published() == [job.pk]


def test_a_worker_that_comes_back_after_its_lease_writes_nothing(job):
    first = Attempt.claim(job.pk)
    let_time_pass()
    assert published() == [job.pk]
    second = Attempt.claim(job.pk)
    perform(first)
    assert (state(job), Item.objects.count()) == ("running", 2)
    perform(second)
    assert (state(job), Item.objects.count(), Study.objects.get().item_count) == ("done", 3, 3)


def test_a_job_that_keeps_killing_its_worker_fails(job):
    for _ in range(MOST_ATTEMPTS):
        assert Attempt.claim(job.pk)
        let_time_pass()
        published()
    assert (state(job), "The worker stopped 3 times" in job.error) == ("failed", True)


def test_a_job_cancelled_in_mid_course_changes_nothing(job, coordinator):
    attempt = Attempt.claim(job.pk)
    scenes.browser_of(coordinator).post(reverse("cancel", args=[coordinator.study_id, job.pk]))
    perform(attempt)
    assert (state(job), Item.objects.count()) == ("cancelled", 2)


def test_an_unexpected_error_ends_the_job_without_showing_its_insides(job, monkeypatch):
    monkeypatch.setitem(HANDLERS, Job.Kind.IMPORT, lambda attempt: {}["secret"])
    scenes.work()
    assert (state(job), "unexpected error" in job.error, "secret" in job.error) == ("failed", True, False)


def test_a_second_click_starts_no_second_job(job, coordinator):
    with pytest.raises(InputError, match="already under way"):
        jobs.start_import(by=coordinator, upload=scenes.upload(coordinator, "Asthma"), reading=AS_FOUND)


def test_the_page_says_when_no_worker_is_alive(job, coordinator):
    client, url = scenes.browser_of(coordinator), reverse("texts", args=[coordinator.study_id])
    assert "No worker is running" in client.get(url).text
    Heartbeat.objects.create(host="here", process=1, slots=1, seen_at=timezone.now())
    assert "No worker is running" not in client.get(url).text


def test_a_long_run_goes_out_a_few_chunks_at_a_time_after_short_jobs(long_run, job):
    first_chunks = list(long_run.job.parts.order_by("pk").values_list("pk", flat=True)[:2])
    assert (published(), published()) == ([job.pk, *first_chunks], [])


def test_a_run_is_hidden_until_its_last_chunk(long_run, coordinator):
    perform(Attempt.claim(long_run.job.parts.first().pk))
    page = scenes.browser_of(coordinator).get(reverse("runs", args=[coordinator.study_id])).text
    assert ("1 of 10" in page, "Run 1" in page) == (True, False)
    scenes.work()
    long_run.refresh_from_db()
    assert (long_run.number, long_run.rows.count(), long_run.mention_count) == (1, 10, 12)


def test_the_rows_of_a_cancelled_run_are_swept_and_no_others(long_run, coordinator):
    perform(Attempt.claim(long_run.job.parts.first().pk))
    jobs.cancel_job(job=long_run.job)
    kept = scenes.recognize(coordinator)
    assert RunItem.objects.count() == 11
    Job.objects.create(kind=Job.Kind.SWEEP)
    scenes.work()
    assert (RunItem.objects.count(), kept.rows.count(), Item.objects.count()) == (10, 10, 10)


def test_a_release_never_mixes_the_study_before_and_after_a_change(coordinator, voters, monkeypatch):
    copy = freezing._copy_consensus

    def copy_then_exclude(*arguments):
        summary = copy(*arguments)
        exclude_annotator(by=coordinator, member=voters[0], reason="Late")
        return summary

    monkeypatch.setattr(freezing, "_copy_consensus", copy_then_exclude)
    release = scenes.freeze(coordinator)
    assert [list(row.derived.typed) for row in release.rows.all()] == [["Annotator 2", "Annotator 3"]] * 2


@pytest.mark.parametrize("name", ["dictionary", "mapper"])
def test_each_recognizer_runs_from_its_button(name):
    me = scenes.new_study(scenes.account("grace"))
    scenes.add_texts(me, "Aspirin for migraine")
    scenes.add_vocabulary(me)
    browser = scenes.browser_of(me)
    assert f'name="recognizer" value="{name}"' in scenes.text_of(browser.get(reverse("runs", args=[me.study_id])))
    browser.post(reverse("start_run", args=[me.study_id]), {"recognizer": name})
    scenes.work()
    run = me.study.runs.get()
    assert (run.recognizer, run.mention_count) == (name, 2)


def test_the_recognizers_page_waits_for_a_vocabulary_that_is_being_compiled(coordinator):
    jobs.start_compiling(by=coordinator, uploads=[scenes.upload(coordinator, scenes.VOCABULARY, "v.csv")])
    response = scenes.browser_of(coordinator).get(reverse("runs", args=[coordinator.study_id]))
    assert response.context["activity"].is_busy
    assert "needs a vocabulary" not in scenes.text_of(response)
