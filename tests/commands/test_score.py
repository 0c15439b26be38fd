import json

import pytest

from tests.builders import MEDICINE, file_of

DISEASES = ("--vocab", "medicine.csv", "--types", "Disease")


def line(key, text, *marks, **meta):
    spans = [(text.index(words), words) for words in marks]
    gold = [{"text": w, "spans": [[at, at + len(w)]], "concepts": [w.lower().replace(" ", "-")]} for at, w in spans]
    return json.dumps({"id": key, "text": text, "meta": meta, "annotations": {"gold": gold}}) + "\n"


@pytest.fixture(autouse=True)
def inputs(tmp_path):
    file_of(tmp_path, "medicine.csv", MEDICINE)
    learned = line("PMID1", "Liver cancer", "Liver cancer") + line("PMID2", "A title. Colon injury", "Colon injury")
    file_of(tmp_path, "train.jsonl", learned + line("7", "Of mice"))
    gold = [
        line("copy", "liver  cancer.", split="train"),
        line("PMID2.2", "Colon injury", "Colon injury", source="PMID2", split="train"),
        line(
            "7",
            "Liver cancer and kidney failure or odd spots",
            "Liver cancer",
            "kidney failure",
            "odd spots",
            split="test",
        ),
    ]
    file_of(tmp_path, "gold.jsonl", "".join(gold))


def test_a_model_is_marked_on_what_it_was_trained_on_and_has_a_recall_of_unseen_mentions(goldsmith):
    goldsmith("train", "priority", *DISEASES, "--corpus", "train.jsonl", "--out", "model")
    goldsmith("recognize", "gold.jsonl", "--with", "model", *DISEASES, "--out", "run.jsonl")
    unaided = goldsmith("score", "gold.jsonl", "run.jsonl")
    assert "was trained on 2 of these item(s)" in unaided.stderr
    assert "was trained on the text of 1 item scored here" in " ".join(unaided.stdout.split())

    scored = goldsmith("score", "gold.jsonl", "run.jsonl", "gold.jsonl", "--model", "run.jsonl=model", "--json")
    training, other = (system["training"] for system in scored["systems"])
    assert (training["same_text"], training["same_id"], other) == (1, 1, None)
    assert (training["unseen_recall"]["mention"]["value"], training["other_items"]["mention"]["recall"]) == (
        1 / 2,
        2 / 3,
    )


def test_files_are_tuned_and_no_figure_is_hidden(goldsmith):
    goldsmith("recognize", "gold.jsonl", "--with", "dictionary", *DISEASES, "--out", "run.jsonl")
    score = ("score", "gold.jsonl", "run.jsonl", *DISEASES)
    plain = goldsmith(*score, "--json")
    assert [part["name"] for part in plain["by"]["split"]["parts"]] == ["train", "test"]
    assert "tuning" not in plain
    [genre] = goldsmith(*score, "--tune", "--block", "liver-cancer", "--json")["tuning"]["genres"]
    assert genre["runs"][0]["chosen"]["blocked"] == ["liver-cancer"]
    assert genre["held_out"][0]["runs"]["run.jsonl"]["concept"]["recall"] == 1 / 3
    assert "the ladder of adjustments" in goldsmith(*score, "--tune").stdout


def test_the_same_file_twice_is_two_systems_that_do_not_differ(goldsmith):
    result = goldsmith("score", "gold.jsonl", "gold.jsonl", "gold.jsonl", "--json")
    assert [system["name"] for system in result["systems"]] == ["gold.jsonl", "gold.jsonl (2)"]
    assert [(one["level"], one["corrected_p"]) for one in result["differences"]] == [("concept", 1), ("mention", 1)]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (("--model", "medicine.csv"), "medicine.csv is not a model"),
        (("--model", "absent"), "there is no file absent"),
        (("gold.jsonl", "--model", "model"), "Say whose it is"),
        (("--block", "gout"), "are for --tune"),
        (("--tune", *DISEASES, "--block", "goat"), "has no concept"),
        (("--rule", "most"), "No consensus rule"),
    ],
)
def test_a_mistake_gets_a_message(goldsmith, options, message):
    assert message in goldsmith("score", "gold.jsonl", "gold.jsonl", *options, status=1).stderr
