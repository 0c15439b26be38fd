import gzip
import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from annotate.models import Item, Upload
from tests.annotate import scenes


@pytest.fixture
def me():
    return scenes.new_study(scenes.account("cora"))


def preview(me, **form):
    return scenes.browser_of(me).post(reverse("texts", args=[me.study_id]), form, follow=True)


def items(me):
    me.study.refresh_from_db()
    return list(me.study.items.values_list("key", "text", "group", "split"))


def test_a_preview_imports_nothing_and_its_columns_are_obeyed(me):
    page = preview(me, file=SimpleUploadedFile("t.csv", b"Ref;Words;Term;Fold\n7;<i>Gout</i>;toe;Train\n"))
    url, choices = page.request["PATH_INFO"], {"has_header": "on", "id": "1", "text": "2", "group": "3", "split": "4"}
    assert "not clear which column holds the text" in page.text
    assert "&lt;i&gt;Gout&lt;/i&gt;" in page.client.get(url, choices).text
    assert items(me) == []
    page.client.post(url, choices)
    scenes.work()
    assert items(me) == [("7", "<i>Gout</i>", "toe", "train")]
    assert not Upload.objects.exists()


def test_pasted_lines_go_on_from_the_last_number(me):
    for pasted in ("Gout, acute\r\n\r\nMénière", "Asthma"):
        page = preview(me, pasted=pasted)
        page.client.post(page.request["PATH_INFO"])
        scenes.work()
    assert [row[:2] for row in items(me)] == [("1", "Gout, acute"), ("2", "Ménière"), ("3", "Asthma")]


def test_a_fault_late_in_a_file_imports_nothing_and_does_not_block_the_next_try(me):
    rows = "id,text\n" + "".join(f"{number},Title {number}\n" for number in range(4500))
    job = scenes.add_texts(me, f"{rows}7,Another\n", "t.csv")
    assert job.error == "t.csv, line 4502: the id “7” was already used for other content."
    assert items(me) == []
    assert job.error in scenes.browser_of(me).get(reverse("texts", args=[me.study_id])).text
    scenes.add_texts(me, rows, "t.csv")
    assert len(items(me)) == Item.objects.count() == 4500


def test_importing_again_adds_only_what_is_new_and_never_changes_a_text(me):
    scenes.add_texts(me, "id,text\na,Gout\n", "t.csv")
    scenes.add_texts(me, "id,text\na,Gout\nb,Asthma\n", "t.csv")
    assert "already has another text with the id “a”" in scenes.add_texts(me, "id,text\na,Podagra\n", "t.csv").error
    assert [row[:2] for row in items(me)] == [("a", "Gout"), ("b", "Asthma")]


def test_an_upload_past_the_limit_is_refused_and_not_kept(me, monkeypatch):
    monkeypatch.setattr("annotate.actions.jobs.UPLOAD_BYTES", 1000)
    assert "the limit for an upload" in preview(me, file=SimpleUploadedFile("t.gz", gzip.compress(b"a" * 1001))).text
    assert not Upload.objects.exists()


def test_a_request_that_declares_too_much_is_refused_unread(me):
    url = reverse("texts", args=[me.study_id])
    response = scenes.browser_of(me).post(url, {}, CONTENT_LENGTH="2000000001")
    assert (response.status_code, "at most 2 GB" in response.text) == (413, True)


def test_backslashes_and_line_ends_reach_the_database_as_they_are(me):
    texts = ["\\N", "\\.", "a\n\\.\nb", "a\tb\r\nc\rd\\", "\\t \\x41 %s '\" 𝛼"]
    lines = (json.dumps({"id": f"\\{n}", "text": text, "meta": {"note": text}}) for n, text in enumerate(texts))
    scenes.add_texts(me, "\n".join(lines), "t.jsonl")
    assert list(me.study.items.values_list("key", "text", "meta", "group")) == [
        (f"\\{n}", text, {"note": text}, "") for n, text in enumerate(texts)
    ]
