import json
from collections import Counter
from itertools import combinations
from statistics import mean

import pytest

from tests.builders import read


def test_the_dictionary_on_ncbi_disease(goldsmith, reference):
    gold, medic = reference / "data/ncbi-disease/dev.pubtator.txt", reference / "data/vocabularies/medic-2012.tsv.gz"
    goldsmith("recognize", gold, "--with", "dictionary", "--vocab", medic, "--out", "run.pubtator")
    [system] = goldsmith("score", gold, "run.pubtator", "--vocab", medic, "--json")["systems"]
    assert (system["items"], system["mention"]["counts"]["gold"]) == (100, 787)
    assert system["concept"]["f1"] >= 0.62


def plain_agreement(path, same):
    lists = [
        {
            name: {same(mention["text"]) for mention in answer}
            for name, answer in json.loads(line)["annotations"].items()
        }
        for line in path.read_text().splitlines()
    ]
    return mean(
        2 * sum(len(row[a] & row[b]) for row in lists) / sum(len(row[a]) + len(row[b]) for row in lists)
        for a, b in combinations(lists[0], 2)
    )


def test_agreement_on_fao30_differs_from_ignoring_case_by_two_plurals(goldsmith, reference):
    path = reference / "data/multi-annotator/fao30-lists.jsonl"
    singular = {"fisheries": "fishery", "fruits": "fruit"}
    ours = goldsmith("agree", path, "--no-clean", "--json")["phrase"]["pairwise_f1"]["value"]
    assert round(plain_agreement(path, str.lower), 3) == 0.384
    assert ours == pytest.approx(plain_agreement(path, lambda text: singular.get(text.lower(), text.lower())))


def test_the_consensus_of_fao30(goldsmith, reference, tmp_path):
    goldsmith("consensus", reference / "data/multi-annotator/fao30-lists.jsonl", "--no-clean", "--out", "gold.jsonl")
    votes = Counter(m.votes for item in read(tmp_path / "gold.jsonl") for m in item.annotations["consensus"])
    assert (votes.total(), min(votes)) == (220, 3)
