import json

from tests.builders import VOCABULARY, file_of


def test_traces_tell_why_a_concept_was_missed(goldsmith, tmp_path):
    file_of(tmp_path, "v.csv", VOCABULARY)
    gold = {"text": "udder cancer", "spans": [[2, 14]], "concepts": ["X:3"]}
    file_of(tmp_path, "gold.jsonl", json.dumps({"id": "1", "text": "A udder cancer", "annotations": {"g": [gold]}}))
    goldsmith(
        "recognize", "gold.jsonl", "--with", "dictionary", "--vocab", "v.csv", "--out", "r.jsonl", "--traces", "t"
    )
    command = ("score", "gold.jsonl", "r.jsonl", "--vocab", "v.csv", "--failures")

    def causes(*more):
        [run] = goldsmith(*command, "--json", *more)["failures"]["runs"]
        return run["partial_causes"], run["false_positive_causes"]

    assert causes() == ({"unknown": 1}, {"boundary": 1})
    assert causes("--traces", "t") == ({"phrase split wrongly": 1}, {"boundary": 1})
    assert "Phrase split wrongly" in goldsmith(*command, "--traces", "r.jsonl=t").stdout
    assert "not a file that `recognize --traces` wrote" in goldsmith(*command, "--traces", "v.csv", status=1).stderr
