import csv
import json
from pathlib import Path

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from annotate.actions.vocabularies import install_vocabulary
from annotate.models import StoredVocabulary, Study, VocabularyMove
from corpus.files import Source
from tests.annotate import scenes
from tests.builders import RRF, VOCABULARY, file_of, vocabulary_of
from tests.mock_server import Reply
from vocabulary.changes import Change
from vocabulary.clusters import check_clusters
from vocabulary.loading import compiled_path
from vocabulary.overlays import read_overlay, write_overlay


@pytest.fixture
def visit(coordinator):
    client = scenes.browser_of(coordinator)

    def request(route, *arguments, post=None, **query):
        url = reverse(route, args=[coordinator.study_id, *arguments], query=query)
        response = client.get(url, follow=True) if post is None else client.post(url, post, follow=True)
        scenes.work()
        coordinator.study.refresh_from_db()
        return scenes.text_of(response)

    return request


def searched(member, query):
    Study.objects.update(completes=True)
    response = scenes.browser_of(member).get(reverse("search_concepts", args=[member.pk]), {"q": query})
    return [hit["id"] for hit in response.json()] if response.status_code == 200 else response.status_code


def test_umls_files_make_one_vocabulary_that_is_credited_and_closed_to_guests(coordinator, guest, visit):
    files = [SimpleUploadedFile(name, rows.encode()) for name, rows in RRF.items()]
    visit("add_vocabulary", post={"file": files, "languages": "eng, spa"})
    assert "U.S. National Library of Medicine" in visit("vocabulary")
    assert "may be used only under its licence" in visit("licence", post={})
    assert (searched(guest, "gota"), searched(scenes.join(coordinator, user=scenes.account("ann")), "gota")) == (
        403,
        ["C1"],
    )


def test_any_vocabulary_can_be_marked_as_licensed(coordinator, guest, visit):
    scenes.add_vocabulary(coordinator)
    assert searched(guest, "aspir") == ["X:6"]
    visit("licence", post={"licensed": ""})
    assert searched(guest, "aspir") == 403


def test_an_export_has_the_vocabularys_names_only_when_asked(coordinator, guest, visit):
    scenes.add_vocabulary(coordinator)
    scenes.submit(guest, "aspirin", "heart attack")
    scenes.freeze(coordinator)
    assert "Myocardial" not in visit("download_release", 1, "gold", "csv") + visit(
        "download_release", 1, "gold", "jsonl"
    )
    rows = csv.DictReader(visit("download_release", 1, "gold", "csv", names="on").splitlines())
    assert [row["names"] for row in rows] == ["Aspirin", "Myocardial infarction"]


def test_a_malformed_upload_or_a_failed_download_is_explained_and_leaves_nothing(coordinator, visit, publisher):
    scenes.add_vocabulary(coordinator, "id,name\nC1,\n")
    assert "v.csv, line 2: “C1” has no name." in visit("vocabulary")
    publisher.replies["/doid.obo"] = Reply(status=500)
    visit("download_vocabulary", post={"publication": "doid"})
    assert "answered 500" in visit("vocabulary")
    assert not StoredVocabulary.objects.exists()


def test_a_run_keeps_the_subset_and_overlay_that_it_had(coordinator, visit):
    scenes.add_vocabulary(coordinator)
    visit("subset", post={"types": ["Drug"]})
    visit("additions", post={"name": "Attack", "synonyms": "<b>fit</b>"})
    first = scenes.recognize(coordinator)
    visit("subset", post={})
    visit("remove_addition", "name", 0, post={"seen": coordinator.study.vocabulary_id})
    second = scenes.recognize(coordinator)
    assert (first.mention_count, second.mention_count) == (2, 4)
    assert "Attack" in visit("run_item", 1, 2)


def test_a_subset_that_does_not_fit_changes_nothing(coordinator, visit):
    scenes.add_vocabulary(coordinator)
    assert "no concept &#x27;X:404&#x27;" in visit("subset", post={"branches": "X:404"})
    assert not coordinator.study.vocabulary.subset


def test_a_local_synonym_and_a_cluster_change_the_votes_until_they_are_removed(coordinator, voters, visit):
    scenes.add_vocabulary(coordinator)
    visit("add_synonym", post={"name": "headache"}, id="X:5")
    visit("clusters", post={"ids": "X:3, X:9"})
    visit("rule", post={"rule": "all"})
    assert scenes.gold(coordinator) == [["aspirin", "migraine"], ["breast cancer"]]
    assert "never chain" in visit("clusters", post={"ids": "X:4 X:9"})
    assert "nothing was removed" in visit("remove_addition", "cluster", 0, post={"seen": 0})
    visit("remove_addition", "cluster", 0, post={"seen": coordinator.study.vocabulary_id})
    assert scenes.gold(coordinator) == [["aspirin", "migraine"], []]


def test_a_shared_name_in_the_texts_is_proposed_and_waits_for_approval(coordinator, visit):
    scenes.add_texts(coordinator, "MI in the young")
    scenes.add_vocabulary(coordinator)
    assert 'value="X:1 X:2 "' in visit("clusters")
    assert coordinator.study.vocabulary.overlay.clusters == ()
    assert "Approve MI" not in visit("clusters", post={"ids": "X:1 X:2 "})


def test_moving_reports_merged_and_retired_ids_and_loses_no_mention(coordinator, voters, visit):
    scenes.add_vocabulary(coordinator)
    visit("add_synonym", post={"name": "headache"}, id="X:5")
    visit("subset", post={"types": ["Disease", "Drug"]})
    scenes.freeze(coordinator)
    before = scenes.gold(coordinator)
    newer = VOCABULARY.replace("X:5,Migraine,,", "X:50,Migraine disorder,migraine,X:5").replace(
        "X:6,Aspirin", "X:60,ASA"
    )
    scenes.add_vocabulary(coordinator, newer.replace("Drug", "Chemical"), "newer.csv")

    move = VocabularyMove.objects.get()
    assert move.changes == [Change("X:5", "Migraine", "X:50", "Migraine disorder"), Change("X:6", "Aspirin")]
    assert coordinator.study.vocabulary.stored.name == "v"
    assert "The subset does not fit" in visit("move_vocabulary", move.stored_id)
    visit("move_vocabulary", move.stored_id, post={"accept": ""})

    assert scenes.gold(coordinator) == before
    assert [(m.concepts, m.votes) for m in Study.objects.get().fresh_consensus[0].derived.gold] == [
        ((), 3),
        (("X:50",), 3),
    ]
    frozen = json.loads(visit("download_release", 1, "gold", "jsonl").splitlines()[0])["annotations"]["gold"]
    assert [mention["concepts"] for mention in frozen] == [["X:6"], ["X:5"]]


def test_a_study_can_use_what_the_operator_installed_but_not_a_strangers_upload(coordinator, visit, tmp_path):
    scenes.add_vocabulary(scenes.new_study(scenes.account("otto")), name="private.csv")
    installed = install_vocabulary(path=compiled_path(file_of(tmp_path, "shared.csv", VOCABULARY)))
    page = visit("add_vocabulary")
    assert ("Use shared" in page, "private" in page) == (True, False)
    visit("reuse_vocabulary", installed.pk, post={})
    assert Path(coordinator.study.vocabulary.stored.file.path) == Path(installed.file.path)


def test_a_move_leaves_no_concept_in_two_clusters_and_none_without_its_name(coordinator, visit, tmp_path):
    scenes.add_vocabulary(coordinator, "id,name\nA:1,Acne\nA:2,Pimples\nA:3,Rash\nA:4,Spots\nA:5,Itch\n")
    visit("clusters", post={"ids": "A:1 A:3"})
    visit("clusters", post={"ids": "A:2 A:4"})
    visit("add_synonym", post={"name": "pruritus"}, id="A:5")
    newer = "id,name,alt_ids\nA:2,Pimples,A:1\nA:4,Spots,\n"
    scenes.add_vocabulary(coordinator, newer, "newer.csv")
    stored_id = VocabularyMove.objects.get().stored_id
    page = visit("move_vocabulary", stored_id)
    assert ("The cluster of A:2, A:4 would be removed" in page, "Itch (A:5); Rash (A:3)." in page) == (True, True)
    visit("move_vocabulary", stored_id, post={"accept": ""})

    current = coordinator.study.vocabulary
    assert current.overlay.clusters == (("A:2", "A:3"),)
    overlay = read_overlay(Source(file_of(tmp_path, "o.csv", write_overlay(current.overlay))))
    downloaded = vocabulary_of(tmp_path, newer, overlay=overlay)
    check_clusters(overlay.clusters, downloaded)
    assert downloaded.with_id("A:5").names == current.opened.with_id("A:5").names == ("Itch", "pruritus")
