from datetime import timedelta
from pathlib import Path

import pytest
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from django.utils import timezone

from annotate.actions.jobs import cancel_job, discard_upload
from annotate.actions.training import train_again
from annotate.jobs.attempts import Attempt
from annotate.models import Item, Job, Upload
from recognizers.priority.model import PriorityModel
from tests.annotate import scenes
from tests.builders import MEDICINE, file_of

ONLY_DISEASES = "".join(line for line in MEDICINE.splitlines(True) if "Protein" not in line)


@pytest.fixture
def cora():
    me = scenes.new_study(scenes.account("cora"))
    scenes.add_texts(me, "Shock in liver cancer\nLiver kinase receptor, breast kinase, older women and young men")
    return me


def post(me, route, *arguments, **data):
    response = scenes.browser_of(me).post(reverse(route, args=[me.study_id, *arguments]), data)
    scenes.work()
    return response


def page(me, route, *arguments):
    return scenes.text_of(scenes.browser_of(me).get(reverse(route, args=[me.study_id, *arguments])))


def texts_of(mentions):
    return [mention.text for mention in mentions]


def test_a_model_is_trained_reviewed_and_run_and_its_run_keeps_what_the_threshold_holds_back(cora):
    scenes.add_vocabulary(cora, MEDICINE + "odd,Liver kinase receptor,,Disease\n")
    post(cora, "train", types="Disease", with_study_texts="on")
    assert "Run model 1" in page(cora, "runs")
    assert "also names a concept outside the class" in page(cora, "model", 1)

    names = [name["name"] for name in cora.study.trained_models.get().report["frequent"]]
    post(cora, "model", 1, drop=names.index("Shock"))
    assert "1 name dropped" in page(cora, "runs")
    assert 'name="threshold" value="0.3"' in page(cora, "run_model", 2)
    post(cora, "run_model", 2, threshold="0.31")
    run = cora.study.runs.get()
    first, second = run.rows.order_by("position")
    assert (run.recognizer, run.model_name, run.options) == ("priority", "model 2", {"as_published": False})
    assert texts_of(first.mentions) == ["liver cancer"]
    assert (second.mentions, texts_of(second.unadjusted)) == ([], ["Liver kinase receptor"])
    assert "It is a name of the class" in page(cora, "run_item", 1, 1)


def test_a_run_finds_the_models_class_whatever_the_studys_subset(cora):
    scenes.add_vocabulary(cora, MEDICINE)
    post(cora, "subset", types="Disease")
    post(cora, "train", types="Protein")
    post(cora, "run_model", 1, threshold="0")
    assert texts_of(cora.study.runs.get().rows.get(position=2).mentions) == ["Liver kinase", "breast kinase"]


def test_uploaded_negatives_and_texts_are_used_and_kept_for_training_again(cora, tmp_path):
    scenes.add_vocabulary(cora, ONLY_DISEASES)
    marked = (
        b'{"id": "1", "text": "Hepatic cancer", "annotations": {"a": [{"spans": [[0, 14]], "concepts": ["gist"]}]}}'
    )
    files = {"negative_files": ("wider.csv", MEDICINE.encode()), "texts": ("records.jsonl", marked)}
    post(cora, "train", **{field: SimpleUploadedFile(*file) for field, file in files.items()})
    Upload.objects.update(created_at=timezone.now() - timedelta(days=2))
    Job.objects.create(kind=Job.Kind.SWEEP)
    scenes.work()
    post(cora, "model", 1)

    download = scenes.browser_of(cora).get(reverse("download_model", args=[cora.study_id, 2]))
    model = PriorityModel.load(file_of(tmp_path, "model", b"".join(download.streaming_content)))
    assert (model.report.other_names, model.report.learned_names) == (41, 0)
    assert [(used.name, used.annotated_items) for used in model.trained_on.corpora] == [("records.jsonl", 0)]
    assert "wider (" in page(cora, "train")


def test_items_kept_for_testing_are_not_trained_on(cora):
    scenes.add_vocabulary(cora, MEDICINE)
    Item.objects.filter(position=1).update(split="test")
    assert scenes.train(cora, "Disease", with_study_texts=True).trained_on.corpora[0].items == 1


def test_with_nothing_to_contrast_the_form_says_what_to_add(cora):
    scenes.add_vocabulary(cora, MEDICINE)
    for types in ([], ["Disease", "Protein"]):
        assert "no other names to learn from" in scenes.text_of(post(cora, "train", types=types))
    assert not cora.study.trained_models.exists()


def test_a_training_that_fails_says_why_and_shows_no_model(cora):
    scenes.add_vocabulary(cora, MEDICINE)
    model = scenes.train(cora, "Disease", texts=scenes.upload(cora, "Gout", "notes.txt"))
    discard_upload(upload=model.texts)
    model.refresh_from_db()
    train_again(by=cora, model=model, dropped_names=[])
    scenes.work()
    assert "notes.txt is no longer on the server" in page(cora, "runs")
    assert list(cora.study.finished_models) == [model]


def test_a_training_that_is_cancelled_at_the_last_moment_leaves_no_file(cora, monkeypatch):
    scenes.add_vocabulary(cora, MEDICINE)
    folder, finishing = Path(default_storage.path("models")), Attempt.finishing

    def cancelled_first(attempt):
        cancel_job(job=attempt.job)
        return finishing(attempt)

    before = set(folder.glob("*"))
    monkeypatch.setattr(Attempt, "finishing", cancelled_first)
    assert scenes.train(cora, "Disease").number is None
    assert set(folder.glob("*")) == before
