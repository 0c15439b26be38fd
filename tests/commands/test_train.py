from pathlib import Path

import pytest

from tests.builders import MEDICINE, file_of, read

DISEASES = ("--vocab", "medicine.csv", "--types", "Disease")


@pytest.fixture(autouse=True)
def inputs(tmp_path):
    file_of(tmp_path, "medicine.csv", MEDICINE + "odd,Liver kinase receptor,,Disease\n")
    file_of(tmp_path, "titles.txt", "Gout, shock, liver cancer and liver kinase receptor\n")


def recognized(goldsmith, *options):
    goldsmith("recognize", "titles.txt", "--with", "model", *DISEASES, "--out", "run.jsonl", *options)
    return {mention.text: mention.score for mention in read(Path("run.jsonl"))[0].annotations["priority"]}


def test_a_trained_model_recognizes_above_the_papers_threshold(goldsmith):
    assert "The 2009 paper, by name" in goldsmith("train", "priority", *DISEASES, "--out", "model").stdout
    every = recognized(goldsmith, "--threshold", 0)
    assert list(every) == ["Gout", "shock", "liver cancer", "liver kinase receptor"]
    assert every["liver kinase receptor"] == 0.3
    assert recognized(goldsmith) == every
    assert recognized(goldsmith, "--as-published", "--threshold", 0)["liver kinase receptor"] < 0.3
    assert list(recognized(goldsmith, "--as-published")) == ["shock", "liver cancer"]


def test_names_are_reviewed_in_a_table(goldsmith):
    goldsmith("train", "priority", *DISEASES, "--review", "names.csv", "--out", "model")
    table = Path("names.csv")
    table.write_text(table.read_text().replace("Shock,,", "Shock,X,"))
    report = goldsmith("train", "priority", *DISEASES, "--reviewed", table, "--out", "model", "--json")
    assert [name["name"] for name in report["frequent"] if name["dropped"]] == ["Shock"]
    assert "shock" not in recognized(goldsmith, "--threshold", 0)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (("--vocab", "medicine.csv"), "needs names outside the class"),
        ((*DISEASES, "--label", "Disease"), "Name one with --corpus"),
        ((*DISEASES, "--corpus", "titles.txt", "--label", "Disease"), "no mention has the label"),
        ((*DISEASES, "--corpus", "titles.txt", "--review", "titles.txt"), "Give --review another name"),
        ((*DISEASES, "--reviewed", "titles.txt"), "needs the columns"),
        ((*DISEASES, "--reviewed", "unsure.csv"), "unsure.csv, line 2: “maybe” is no mark"),
    ],
)
def test_a_mistake_gets_a_message_and_no_model(goldsmith, tmp_path, options, message):
    file_of(tmp_path, "unsure.csv", "name,drop\nShock,maybe\n")
    assert message in goldsmith("train", "priority", *options, "--out", "model", status=1).stderr
    assert not Path("model").exists()


@pytest.mark.parametrize(
    ("model", "message"), [("model", "damaged or cut short"), ("medicine.csv", "not a model"), ("priority", "a model")]
)
def test_a_file_that_is_no_whole_model_is_refused(goldsmith, model, message):
    goldsmith("train", "priority", *DISEASES, "--out", "model")
    Path("model").write_bytes(Path("model").read_bytes()[:-100])
    assert (
        message in goldsmith("recognize", "titles.txt", "--with", model, *DISEASES, "--out", "r.jsonl", status=1).stderr
    )


def test_on_real_abstracts_it_reaches_a_concept_f1_of_seventy(goldsmith, reference):
    data = reference / "data"
    vocab, gold = ("--vocab", data / "vocabularies/medic-2012.tsv.gz"), data / "ncbi-disease/train.pubtator.txt"
    goldsmith("train", "priority", *vocab, "--negatives", data / "vocabularies/mesh-2024.tsv.gz", "--out", "model")
    goldsmith("recognize", gold, "--with", "model", *vocab, "--out", "run.jsonl")
    assert goldsmith("score", gold, "run.jsonl", *vocab, "--json")["systems"][0]["concept"]["f1"] > 0.7
