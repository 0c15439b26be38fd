import gzip
from datetime import date

import pytest

from tests.builders import RRF, VOCABULARY, file_of, read
from tests.mock_server import Reply

OBO = b"format-version: 1.2\n\n[Term]\nid: HP:1\nname: Seizure\n"


def test_nothing_is_downloaded_until_the_terms_are_accepted(goldsmith, publisher):
    publisher.replies["/hp.obo"] = OBO
    assert "The full terms: https://hpo.jax.org" in goldsmith("vocab", "get", "hpo", status=1).stderr
    assert publisher.asked == []
    goldsmith("vocab", "get", "HPO", "--yes")
    assert goldsmith("vocab", "search", "hpo.vocab", "seizures", "--json") == [
        {"id": "HP:1", "name": "Seizure", "matched": "Seizure", "types": [], "definition": ""}
    ]


def test_mesh_is_the_newest_year_that_the_publisher_has(goldsmith, publisher, reference):
    year = date.today().year - 1
    for kind in ("desc", "supp"):
        content = (reference / f"samples/mesh-xml/{kind}-samples.xml").read_bytes()
        publisher.replies[f"/{kind}{year}.gz"] = gzip.compress(content)
    assert "Wrote 62 concept(s)" in goldsmith("vocab", "get", "mesh", "--yes").stderr


@pytest.mark.parametrize(
    ("reply", "message"),
    [
        (Reply(status=404), "answered 404"),
        (Reply(status=503), "answered 503"),
        (Reply(OBO, headers={"Content-Length": 5000}), "was cut off"),
        (Reply(b"ff\r\n" + OBO, headers={"Transfer-Encoding": "chunked"}), "was cut off"),
        (Reply(b"<html>Sign in</html>", headers={"Content-Type": "text/html"}), "a web page instead of the file"),
        (Reply(), "it is empty"),
    ],
)
def test_a_failed_download_says_why_and_leaves_nothing(goldsmith, publisher, tmp_path, reply, message):
    publisher.replies["/hp.obo"] = reply
    assert message in goldsmith("vocab", "get", "hpo", "--yes", status=1).stderr
    assert list(tmp_path.iterdir()) == []


def test_a_folder_serves_as_a_vocabulary_and_is_compiled_again_when_it_changes(goldsmith, tmp_path):
    (folder := tmp_path / "META").mkdir()
    for name, rows in RRF.items():
        file_of(folder, name, rows)
    assert "C3  Swollen toe  [Finding]" in goldsmith("vocab", "search", folder, "toe", "swol").stdout
    file_of(folder, "MRSTY.RRF", RRF["MRSTY.RRF"].replace("T033|A2|Finding", "T184|A2|Sign or Symptom"))
    assert "[Sign or Symptom]" in goldsmith("vocab", "search", folder, "toe", "--types", "Disorders,-T047").stdout


def test_a_subset_and_an_overlay_go_with_any_command(goldsmith, tmp_path):
    file_of(tmp_path, "v.csv", VOCABULARY)
    file_of(tmp_path, "ours.csv", "ID;Synonyms\nX:6;ASA\n")
    file_of(tmp_path, "t.txt", "ASA for migraine")
    options = ("--vocab", "v.csv", "--types", "Drug", "--overlay", "ours.csv")
    goldsmith("recognize", "t.txt", "--with", "dictionary", *options, "--out", "run.jsonl")
    assert [(m.text, *m.concepts) for m in read(tmp_path / "run.jsonl")[0].annotations["dictionary"]] == [
        ("ASA", "X:6")
    ]
