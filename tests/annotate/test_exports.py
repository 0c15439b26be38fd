from datetime import timedelta
from pathlib import Path

import pytest
from django.urls import reverse
from django.utils import timezone

from annotate.actions.members import exclude_annotator
from annotate.actions.studies import choose_rule
from annotate.models import Export, Job, Member
from corpus.formats.writing import WRITERS
from tests.annotate import scenes
from tests.builders import read


def answers_in(export, position=0):
    annotations = read(Path(export.file.path))[position].annotations
    return {name: [mention.text for mention in answer] for name, answer in annotations.items()}


def test_answers_go_out_under_pseudonyms_as_typed_or_cleaned(coordinator):
    ann = scenes.submit(scenes.join(coordinator, user=scenes.account("ann")), "the aspirin.", "cancer")
    Member.objects.filter(pk=ann.pk).update(background={"Specialty": "hand surgery"})
    typed, cleaned = (scenes.export(coordinator, content) for content in ("typed", "cleaned"))
    assert (answers_in(typed), answers_in(cleaned)) == ({"Annotator 1": ["the aspirin."]}, {"Annotator 1": ["aspirin"]})
    assert [word for word in ('"ann"', "example.org", "surgery") if word in Path(typed.file.path).read_text()] == []


def test_the_consensus_is_fresh_and_a_release_is_as_it_was_frozen(coordinator, voters):
    scenes.freeze(coordinator)
    choose_rule(by=coordinator, rule="all")
    assert answers_in(scenes.export(coordinator, "gold", format="xlsx")) == {"gold": ["aspirin"]}
    assert answers_in(scenes.export(coordinator, "gold", 1, "bioc-xml")) == {"gold": ["aspirin", "migraine"]}


@pytest.mark.parametrize("name", WRITERS)
def test_a_run_in_every_format(coordinator, name):
    scenes.add_vocabulary(coordinator)
    scenes.recognize(coordinator)
    assert list(answers_in(scenes.export(coordinator, "run", 1, name), 1).values()) == [
        ["Heart attack", "breast cancer"]
    ]


def test_one_annotator_without_the_texts(coordinator, voters):
    export = scenes.export(coordinator, "typed", annotator="Annotator 3", with_texts=False)
    assert (answers_in(export, 1), {d.text for d in read(Path(export.file.path))}) == (
        {"Annotator 3": ["cancer"]},
        {""},
    )


def test_the_page_says_what_is_left_out_before_the_download(coordinator, voters, guest):
    scenes.type_answer(guest, 1, "gout")
    exclude_annotator(by=coordinator, member=voters[2], reason="Late")
    client, url = scenes.browser_of(coordinator), reverse("exports", args=[coordinator.study_id])
    client.post(url, {"content": "gold now", "format": "brat", "with_texts": "on"})
    scenes.work()
    page = " ".join(client.get(url).text.split())
    assert "4 submitted answers can be exported" in page
    assert "Left out: 1 draft, and 2 answers of excluded annotators." in page
    assert "brat cannot hold mentions without a span: 3 left out." in page


def test_an_export_is_deleted_after_a_day(coordinator, voters):
    path = Path(scenes.export(coordinator, "gold").file.path)
    Export.objects.update(finished_at=timezone.now() - timedelta(days=2))
    Job.objects.create(kind=Job.Kind.SWEEP)
    scenes.work()
    assert (path.exists(), Export.objects.exists()) == (False, False)


def test_a_format_of_one_annotator_asks_whose_before_any_job(coordinator, voters):
    url, form = reverse("exports", args=[coordinator.study_id]), {"content": "typed now", "format": "pubtator"}
    coordinator.unblinded_at = timezone.now()
    coordinator.save()
    client = scenes.browser_of(coordinator)
    assert "PubTator holds one annotator" in client.post(url, form).text
    assert not coordinator.study.exports.exists()
    client.post(url, form | {"annotator": "Annotator 1"})
    assert coordinator.study.exports.count() == 1
