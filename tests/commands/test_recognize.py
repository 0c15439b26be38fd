import json
import re
import tomllib
from pathlib import Path

import pytest

from recognizers import RECOGNIZERS
from recognizers.dictionary import Dictionary
from recognizers.interface import Method
from tests.builders import VOCABULARY, file_of, read


@pytest.fixture
def recognize(goldsmith, tmp_path):
    file_of(tmp_path, "v.csv", VOCABULARY)

    def run(text, *options, out="run.jsonl", status=0):
        file_of(tmp_path, "in.txt", text)
        result = goldsmith("recognize", "in.txt", "--vocab", "v.csv", "--out", out, *options, status=status)
        if status:
            assert not (tmp_path / out).exists()
            return result.stderr
        return [[m.text for answer in item.annotations.values() for m in answer] for item in read(tmp_path / out)]

    return run


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ([], ["MI", "aspirin", "migraines"]),
        (["--threshold", "0.6"], ["aspirin", "migraines"]),
        (["--keep-types", "Drug"], ["aspirin"]),
        (["--block", "X:6,OLD:1"], ["migraines"]),
        (["--block-pair", "Migraine=X:5", "--block-pair", "aspirin=X:5"], ["MI", "aspirin"]),
    ],
)
@pytest.mark.parametrize("name", ["dictionary", "mapper"])
def test_only_what_passes_the_adjustments_is_written(recognize, name, options, expected):
    assert recognize("MI; aspirin; migraines", "--with", name, *options) == [expected]


def test_the_mapper_takes_its_options(recognize):
    assert recognize("breast cancer", "--with", "mapper", "--no-top-ranked-only") == [["breast cancer", "cancer"]]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--strict"], "The dictionary recognizer has no option 'strict'"),
        (["--threshold", "30"], "between 0 and 1"),
        (["--threshold", "nan"], "between 0 and 1"),
        (["--block", "X:77"], "no concept “X:77” to block"),
        (["--block-pair", "migraine"], "NAME=ID"),
        (["--keep-types", "Gene"], "no type 'Gene'"),
        (["--traces", "in.txt"], "Give --traces another name"),
        (["--traces", "run.jsonl"], "Give --traces another name"),
        (["--with", "v.csv"], "v.csv is not a model"),
        (["--with", "guess"], "No recognizer is called 'guess'"),
    ],
)
def test_a_setting_that_cannot_work_is_refused(recognize, options, message):
    assert message in recognize("migraine", "--with", "dictionary", *options, status=1)


def test_a_model_is_known_by_its_file_and_brings_its_threshold(recognize, tmp_path, monkeypatch):
    method = Method(lambda vocabulary, model: Dictionary(vocabulary), "", (), 0.6, lambda path: path.suffix == ".toy")
    monkeypatch.setitem(RECOGNIZERS, "toy", method)
    file_of(tmp_path, "my.toy", "weights")
    assert "needs a model" in recognize("MI", "--with", "toy", status=1)
    assert recognize("MI; aspirin", "--with", "my.toy") == [["aspirin"]]
    assert recognize("MI; aspirin", "--with", "my.toy", "--threshold", "0") == [["MI", "aspirin"]]


def test_traces_keep_what_the_adjustments_removed(recognize, tmp_path):
    assert recognize("MI\nnothing", "--with", "dictionary", "--threshold", "1", "--traces", "why.jsonl") == [[], []]
    first, second = map(json.loads, (tmp_path / "why.jsonl").read_text().splitlines())
    assert [(c["concept"], c["fate"]) for c in first["phrases"][0]["candidates"]] == [
        ("X:1", "chosen"),
        ("X:2", "outranked"),
    ]
    assert second == {"id": "2", "phrases": []}


def test_a_failed_item_is_reported_and_is_in_no_score(recognize, goldsmith, brittle, tmp_path):
    recognize("migraine\naspirin", "--with", "dictionary", out="gold.jsonl")
    result = goldsmith("recognize", "in.txt", "--with", "brittle", "--vocab", "v.csv", "--out", "run.jsonl")
    assert "failed on item 2: ValueError: no <b>drugs</b>." in result.stderr
    [system] = goldsmith("score", "gold.jsonl", "run.jsonl", "--json")["systems"]
    assert (system["items"], system["failed_items"], system["missing_items"]) == (1, 1, 0)
    assert system["concept"]["recall"] == 1
    assert (
        "run.jsonl failed on 1 item. It is not scored on that." in goldsmith("score", "gold.jsonl", "run.jsonl").stdout
    )

    goldsmith("recognize", "run.jsonl", "--with", "mapper", "--vocab", "v.csv", "--out", "again.jsonl")
    assert [item.meta for item in read(tmp_path / "again.jsonl")] == [{}, {}]


def test_a_failure_is_never_written_as_an_empty_answer(recognize, brittle):
    assert "Write JSON Lines" in recognize("migraine\naspirin", "--with", "brittle", out="run.pubtator", status=1)
    assert "No item has an answer" in recognize("aspirin", "--with", "brittle", status=1)


def test_the_documented_package_adds_its_recognizer(recognize, plug_in, tmp_path):
    section = (Path(__file__).parents[2] / "docs/recognizers.md").read_text().partition("## Adding a recognizer")[2]
    source, project = re.findall(r"```\w+\n(.*?)```", section, re.DOTALL)[:2]
    plug_in("capitals", source, tomllib.loads(project)["project"]["entry-points"]["goldsmith.recognizers"])
    assert recognize("ALL of the migraine DATA", "--with", "capitals", "--traces", "why.jsonl") == [["ALL"]]
    assert json.loads((tmp_path / "why.jsonl").read_text())["phrases"][0]["candidates"][0]["concept"] == "X:8"
    assert recognize("ALL", "--with", "capitals", "--threshold", "0.6") == [[]]


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("return [Mention('x', ((0, 99),))]", "does not lie within the text"),
        ("return [Mention('migraine', score=7.0)]", "between 0 and 1"),
        ("return ['migraine']", "Expected `object`"),
        ("return (", "could not start: SyntaxError"),
    ],
)
def test_a_package_that_misbehaves_is_named_and_writes_nothing(recognize, plug_in, body, message):
    source = f"from corpus.documents import Mention\nclass Odd:\n def __init__(s, v): ...\n def recognize(s, t): {body}"
    plug_in("odd", source, {"odd": "odd:Odd"})
    assert message in recognize("migraine", "--with", "odd", status=1)
