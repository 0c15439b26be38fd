from collections import Counter

import pytest

from corpus.formats.writing import write_documents
from tests.builders import item, marked, read
from tests.crowds import word_f1


def test_reliability_scores_each_mention_and_reports_each_annotator(goldsmith, tmp_path):
    write_documents([item(["the gout", "pain"], ["gout", "pain"], ["toe"])], tmp_path / "answers.jsonl")
    command = ("consensus", "answers.jsonl", "--rule", "reliability", "--out", "gold.jsonl")
    annotators = goldsmith(*command, "--json")["annotators"]
    [document] = read(tmp_path / "gold.jsonl")
    assert [(m.text, m.score > 0.5) for m in document.annotations["consensus"]] == [("gout", True), ("pain", True)]
    assert [(row["name"], row["f1"] > 0.5) for row in annotators] == [("a", True), ("b", True), ("c", False)]
    assert "Estimated reliability" in goldsmith(*command).stdout


def test_the_comparison_shows_each_rule_and_each_annotator_left_out(goldsmith, tmp_path):
    write_documents([item(["gout", "pain"], ["gout", "pain"], ["gout", "toe"]), item(id="2")], tmp_path / "a.jsonl")
    command = ("consensus", "a.jsonl", "--compare", "--out", "gold.jsonl")
    found = goldsmith(*command, "--json")
    golds = {name: shift["gold"] for name, shift in found["rules"].items()}
    assert golds == {"half": 2, "majority": 2, "all": 1, "reliability": 2, "any": 3, "2": 2, "3": 1}
    assert [(shift["gained"], shift["lost"]) for shift in found["without"].values()] == [(0, 1), (0, 1), (0, 0)]
    assert "any 3 1 0 1" in " ".join(goldsmith(*command).stdout.split())


def test_reliability_says_when_there_is_nothing_to_learn_from(goldsmith, tmp_path):
    write_documents([item(["gout"], ["pain"])], tmp_path / "two.jsonl")
    write_documents([item()], tmp_path / "none.jsonl")
    options = ("--rule", "reliability", "--out", "gold.jsonl")
    assert "holds no answers" in goldsmith("consensus", "none.jsonl", *options, status=1).stderr
    assert not (tmp_path / "gold.jsonl").exists()
    assert "it takes three answers" in goldsmith("consensus", "two.jsonl", *options).stderr


def test_a_mention_that_waits_on_a_tie_is_not_left_out_in_silence(goldsmith, tmp_path):
    write_documents([item([marked(0, 4, "X:1")], [marked(0, 4, "X:2")], text="xxxx")], tmp_path / "tied.jsonl")
    for rule in ("half", "reliability"):
        result = goldsmith("consensus", "tied.jsonl", "--rule", rule, "--out", "gold.jsonl")
        assert "1 mention(s) with enough votes were left out" in result.stderr


@pytest.fixture
def gold_of(goldsmith, reference, tmp_path):
    def run(name, rule):
        goldsmith("consensus", reference / "data/multi-annotator" / name, "--rule", rule, "--out", "gold.jsonl")
        return read(tmp_path / "gold.jsonl")

    return run


def test_reliability_on_the_pico_crowd_is_close_to_the_reference(gold_of, reference):
    references = read(reference / "data/multi-annotator/pico-reference.jsonl")
    assert word_f1(gold_of("pico-crowd.jsonl.gz", "reliability"), references) >= 0.765


@pytest.mark.parametrize("name", ["fao30-lists.jsonl", "eco-collectf"])
def test_on_real_teams_reliability_lies_between_unanimity_and_any_vote(gold_of, name):
    def votes(rule):
        return Counter(m.votes for document in gold_of(name, rule) for m in document.annotations["consensus"])

    unanimous, learned, given = votes("all"), votes("reliability"), votes("any")
    assert unanimous < learned < given
    assert learned[1] < given[1] / 2
