import hashlib
import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from annotate.actions import jobs
from annotate.jobs import importing
from annotate.jobs.attempts import Attempt
from annotate.jobs.dispatcher import dispatch
from annotate.jobs.runner import perform
from annotate.models import Answer, Import, Item, Job, Member, Study
from corpus.formats.reading import Reading
from corpus.pubmed import Search
from tests.annotate import scenes
from tests.builders import zip_of

SHEET = "Respondent,Aspirin for migraine.,A title that is new\nr1,the aspirin,gout\nr2,aspirin,\n"
PUBTATOR = "901|t|Aspirin  for migraine\n901\t13\t21\tmigraine\tDisease\tX:5\n"


def brat(**annotators):
    files = {
        f"{name}/d.ann": "".join(f"T{n}\tDisease {n} {n + 4}\tgout\n" for n in starts)
        for name, starts in annotators.items()
    }
    return zip_of(files | {"d.txt": "gout or gout"})


def test_a_surveys_answers_attach_to_the_items_by_their_text(coordinator):
    scenes.add_texts(coordinator, SHEET, "sheet.csv", becomes="answers")
    assert [item.text for item in coordinator.study.items] == [*scenes.TITLES, "A title that is new"]
    assert scenes.gold(coordinator) == [["aspirin"], ["gout"]]
    assert "imported as r2" in scenes.browser_of(coordinator).get(reverse("people", args=[coordinator.study_id])).text


def test_importing_the_same_answers_again_gives_nobody_a_second_vote(coordinator):
    scenes.add_texts(coordinator, SHEET, "sheet.csv", becomes="answers")
    assert "already has all of its answers" in scenes.add_texts(coordinator, SHEET, "s.csv", becomes="answers").error
    changed = scenes.add_texts(coordinator, SHEET.replace("gout", "toe"), "s.csv", becomes="answers")
    assert "“r1” already has another answer" in changed.error
    scenes.add_texts(
        coordinator, "Respondent,Heart attack after breast cancer\nr2,cancer\n", "s.csv", becomes="answers"
    )
    assert [list(row.derived.typed) for row in Study.objects.get().fresh_consensus][1] == ["Annotator 2"]


def test_an_import_that_stops_before_its_end_shows_nothing_and_is_swept(coordinator, voters, monkeypatch):
    before = scenes.gold(coordinator)
    started = jobs.start_import(
        by=coordinator, upload=scenes.upload(coordinator, SHEET, "s.csv"), reading=Reading(), becomes="answers"
    )
    monkeypatch.setattr(importing.destinations.Answers, "finish", lambda self: jobs.cancel_job(job=started.job))
    perform(Attempt.claim(started.job_id))
    Study.objects.update(rules_version=9)
    scenes.work()
    assert (Answer.objects.count(), scenes.gold(coordinator)) == (6 + 3, before)
    assert "r1" not in scenes.browser_of(coordinator).get(reverse("people", args=[coordinator.study_id])).text.split()

    Job.objects.create(kind=Job.Kind.SWEEP)
    scenes.work()
    assert (Answer.objects.count(), Member.objects.count(), Item.objects.count()) == (6, 4, 2)


def test_spans_move_to_the_studys_copy_of_the_text_and_make_a_release(coordinator):
    scenes.add_texts(coordinator, PUBTATOR, becomes="release")
    url = reverse("download_release", args=[coordinator.study_id, 1, "gold", "jsonl"])
    downloaded = scenes.text_of(scenes.browser_of(coordinator).get(url))
    mention = {"text": "migraine", "spans": [[12, 20]], "label": "Disease", "concepts": ["X:5"]}
    assert json.loads(downloaded) == {"id": "1", "text": scenes.TITLES[0], "annotations": {"gold": [mention]}}
    assert coordinator.study.releases.get().summary.checksum == hashlib.sha256(downloaded.encode()).hexdigest()


def test_an_imported_run_is_scored_against_imported_gold_with_its_clusters(coordinator):
    scenes.add_vocabulary(coordinator)
    scenes.add_texts(
        coordinator, "item,concept,cluster\n1,X:5,a\n1,X:6,a\n2,X:1,\n77,X:1,\n", "g.csv", becomes="release"
    )
    scenes.add_texts(coordinator, PUBTATOR, becomes="run", author="DNorm")
    concept = scenes.result(coordinator, "scores").systems[0].scores["concept"]
    assert (concept.recall, concept.precision, concept.weak_precision) == (0.5, 1, None)
    assert Import.objects.get(becomes="release").notes[-1] == "g.csv: its 1 cluster(s) were added."
    assert "the study has no item with that id" in " ".join(Import.objects.get(becomes="release").notes)
    client = scenes.browser_of(coordinator)
    assert "Pooled scores on 2 items" in client.get(reverse("results", args=[coordinator.study_id])).text
    assert "<mark>migraine</mark>" in client.get(reverse("run", args=[coordinator.study_id, 1])).text


def test_a_release_takes_one_annotator(coordinator):
    corpus = brat(ann=[0], bob=[8])
    assert "needs one annotator" in scenes.add_texts(coordinator, corpus, "b.zip", becomes="release").error
    scenes.add_texts(coordinator, corpus, "b.zip", Reading(annotator="bob"), becomes="release")
    assert [m.spans for m in coordinator.study.releases.get(number=1).rows.get().derived.gold] == [((8, 12),)]


def test_a_decision_is_about_one_mark_and_not_about_its_words(coordinator):
    scenes.add_texts(coordinator, brat(ann=[0, 8], bob=[0, 8]), "b.zip", becomes="answers")
    scenes.decide(coordinator, "gout", "reject", 3, start=8)
    assert [mention.spans for mention in Study.objects.get().fresh_consensus.get().derived.gold] == [((0, 4),)]


def test_an_annotation_file_can_be_uploaded_with_its_text(coordinator):
    files = [
        SimpleUploadedFile("d.ann", b"T1\tDisease 0 4\tGout\nR1\tis Arg1:T1 Arg2:T1\n"),
        SimpleUploadedFile("d.txt", b"Gout"),
    ]
    page = scenes.browser_of(coordinator).post(
        reverse("texts", args=[coordinator.study_id]), {"file": files}, follow=True
    )
    assert "1 relation(s), event(s) and remark(s) on them were not read" in page.text
    page.client.post(page.request["PATH_INFO"], {"becomes": "answers", "author": "Ann"})
    scenes.work()
    assert (scenes.gold(coordinator), Member.objects.get(annotator_number=1).imported_as) == ([["Gout"]], "Ann")


def test_the_same_lines_again_are_not_doubled(coordinator):
    scenes.add_texts(coordinator, "\n".join(["Gout", *scenes.TITLES]))
    assert [item.text for item in coordinator.study.items] == [*scenes.TITLES, "Gout"]


@pytest.mark.parametrize("seed", range(3))
def test_a_later_copy_of_a_text_joins_its_split(coordinator, seed):
    scenes.add_texts(coordinator, "id,text,split\na,Gout,test\n", "t.csv")
    scenes.add_texts(coordinator, "id,text\nb,GOUT\nc,Asthma\n", "t.csv", Reading(split=(1, 0, 0), seed=seed))
    assert dict(coordinator.study.items.exclude(split="").values_list("key", "split")) == {
        "a": "test",
        "b": "test",
        "c": "train",
    }


def test_a_failed_pubmed_search_is_explained(coordinator, pubmed):
    client = scenes.browser_of(coordinator)
    url, form = reverse("pubmed", args=[coordinator.study_id]), {"first": 20, "order": "pub_date"}
    assert "“12a” is not a PMID" in client.post(url, form | {"pmids": "12a"}).text
    client.post(url, form | {"terms": "zzz"})
    scenes.work()
    assert "PubMed found nothing" in client.get(reverse("texts", args=[coordinator.study_id])).text


def test_the_site_asks_pubmed_for_one_study_at_a_time(coordinator):
    first, _ = (
        jobs.start_fetching(by=me, search=Search(("gout",))) for me in (coordinator, scenes.new_study(coordinator.user))
    )
    dispatch((published := []).append)
    assert published == [first.pk]


def test_the_studys_vocabulary_tells_which_values_are_ids(coordinator):
    scenes.add_vocabulary(coordinator, "id,name\nG43,Migraine\n")
    scenes.add_texts(coordinator, "item,concept\n1,G43\n", "g.csv", becomes="release")
    assert [m.concepts for m in coordinator.study.releases.get().rows.get().derived.gold] == [("G43",)]


@pytest.mark.parametrize("column", ["Timestamp", "ID"])
def test_unnamed_respondents_of_two_sheets_stay_apart_and_vote_once(coordinator, column):
    first = f"{column},Aspirin for migraine\n1,aspirin\n"
    for sheet in (first, first.replace("1,aspirin", "1,migraine"), f"{column},Acne in young men\n1,acne\n"):
        assert not scenes.add_texts(coordinator, sheet, "s.csv", becomes="answers").error
    assert "already has all" in scenes.add_texts(coordinator, first, "copy.csv", becomes="answers").error
    scenes.add_texts(coordinator, first.replace("\n1,", "\n2,pain\n1,"), "later.csv", becomes="answers")
    assert (Member.objects.exclude(imported_as="").count(), Answer.objects.count()) == (4, 4)


def test_a_sheet_of_one_respondent_is_offered_as_answers(coordinator):
    client = scenes.browser_of(coordinator)
    sheet = SimpleUploadedFile("s.csv", b"Timestamp,Aspirin for migraine\nnoon,aspirin\n")
    page = client.post(reverse("texts", args=[coordinator.study_id]), {"file": sheet}, follow=True)
    assert "1 mention by 1 annotator" in page.text
    assert (
        "choose above what they become"
        in client.get(page.request["PATH_INFO"], {"becomes": Import.Becomes.NOTHING}).text
    )
