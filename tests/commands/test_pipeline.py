import subprocess
import sys

import pytest

from corpus.formats.writing import write_documents
from tests.builders import VOCABULARY, file_of, item, read


@pytest.fixture(autouse=True)
def files(tmp_path):
    answers = ["the heart attack.", "aspirin"], ["myocardial infarction", "migraine aura"], ["migraine aura"]
    write_documents([item(*answers, text="Aspirin, migraine aura and heart attack")], tmp_path / "answers.jsonl")
    write_documents([item(["gout"], text="Another text")], tmp_path / "other.jsonl")
    file_of(tmp_path, "v.csv", VOCABULARY)
    file_of(tmp_path, "titles.txt", "Gout\n")


def test_from_answers_to_scores(goldsmith, tmp_path):
    goldsmith("vocab", "build", "v.csv", "--out", "v.vocab")
    goldsmith("consensus", "answers.jsonl", "--vocab", "v.vocab", "--out", "gold.csv")
    goldsmith("recognize", "answers.jsonl", "--with", "dictionary", "--vocab", "v.csv", "--out", "run.jsonl.gz")
    score = ("score", "gold.csv", "run.jsonl.gz", "--vocab", "v.vocab", "--answers", "answers.jsonl")
    [system] = goldsmith(*score, "--json")["systems"]

    assert [m.text for m in read(tmp_path / "gold.csv")[0].annotations["consensus"]] == [
        "heart attack",
        "migraine aura",
    ]
    ratios = ("recall", "precision", "weak_precision")
    assert [system["exact"][ratio] for ratio in ratios] == [1 / 2, 1 / 3, 2 / 3]
    assert [system["partial"][ratio] for ratio in ratios] == [1, 2 / 3, 1]
    assert system["mention"]["f1"] is None
    assert "Exact 33.3% 50.0% 40.0% 66.7% 2 3 1 2" in " ".join(goldsmith(*score).stdout.split())


def test_agreement_is_measured_after_cleaning_unless_told_otherwise(goldsmith):
    cleaned, typed = (
        goldsmith("agree", "answers.jsonl", "--vocab", "v.csv", *o, "--json") for o in ([], ["--no-clean"])
    )
    assert cleaned["phrase"]["pairwise_f1"]["value"] == pytest.approx((1 / 2 + 0 + 2 / 3) / 3)
    assert typed["phrase"]["pairwise_f1"]["value"] == pytest.approx(2 / 9)
    assert "mean pairwise F1 of 22.2%" in goldsmith("agree", "answers.jsonl").stdout


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("convert answers.jsonl --out out.doc", "end the name in one of .jsonl"),
        ("convert answers.jsonl --out nowhere/out.csv", "the folder nowhere does not exist"),
        ("convert answers.jsonl --label Gene --out out.csv", "no mention has the label 'Gene'"),
        ("consensus answers.jsonl --rule most --out out.csv", "No consensus rule is called 'most'"),
        ("consensus titles.txt --out out.csv", "it holds no answers"),
        ("consensus answers.jsonl --out ./answers.jsonl", "is also an input"),
        ("vocab build v.csv --out v.csv", "is also an input"),
        ("agree answers.jsonl --types Drug", "Name one with --vocab"),
        ("recognize titles.txt --with dictionary --vocab titles.txt --out out.csv", "has “id” and “name”"),
        ("score answers.jsonl other.jsonl", "has 3 annotators"),
        ("score other.jsonl titles.txt", "not the gold's text"),
    ],
)
def test_a_mistake_gets_one_message_and_writes_nothing(goldsmith, tmp_path, command, message):
    before = set(tmp_path.iterdir())
    [line] = goldsmith(*command.split(), status=1).stderr.splitlines()
    assert message in line
    assert set(tmp_path.iterdir()) == before


def test_the_command_line_starts_without_django_or_numpy():
    code = "import sys, goldsmith.cli; print(sorted({'django', 'numpy'} & sys.modules.keys()))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "[]\n"
