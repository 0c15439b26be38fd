"""Published worked examples, each written as the answers that would give it."""

import json
import shutil

import pytest
from msgspec.structs import replace

from corpus.documents import Document, Mention
from evaluation.agreement import measure_agreement
from tests.builders import read


@pytest.fixture
def oracles(reference):
    return {
        one["id"]: one for one in json.loads((reference / "reference/agreement-oracles.json").read_text())["oracles"]
    }


def rated(data):
    """Each unit is an item of one word, and a rating is both its label and its concepts."""
    rows = data.get("items_by_raters") or [
        (first, second)
        for first, row in enumerate(data["table_rows_rater1"])
        for second, count in enumerate(row)
        for _ in range(count)
    ]

    def answer(rating):
        given = rating if isinstance(rating, list) else [rating]
        return [Mention("word", ((0, 4),), f"L{value}", (f"X:{value}",)) for value in given]

    answers = ({str(rater): answer(rating) for rater, rating in enumerate(row) if rating is not None} for row in rows)
    return measure_agreement([Document(str(n), "word", {}, given) for n, given in enumerate(answers)], None)


@pytest.mark.parametrize(
    "name",
    [
        "cohen-1960-p45",
        "artstein-poesio-2008-p558",
        "artstein-poesio-2008-p568",
        "fleiss-1971",
        "krippendorff-2004-binary",
        "krippendorff-2004-nominal",
        "krippendorff-2004-nominal-missing",
        "masi-nltk-variant",
        "gwet-2014-abstractors",
        "gwet-paradox-2x2",
    ],
)
def test_a_coefficient_over_words_and_over_items(oracles, name):
    oracle = oracles[name]
    measure, expected, levels = oracle["measure"], oracle["expected"], rated(oracle["data"])
    close = {key: pytest.approx(value, abs=oracle["tolerance"]) for key, value in expected.items()}
    for level in {"gwet_ac1": ["label"], "alpha_masi": ["concept"]}.get(measure, ["label", "linked", "concept"]):
        figure, pooled = getattr(levels[level], measure), levels[level].fleiss_kappa
        assert figure.value == close[next(key for key in ("kappa", "alpha", "ac1") if key in close)]
        assert figure.value == pytest.approx(oracle["checks"][0]["value"], abs=1e-5)
        if "observed" in close:
            assert pooled.observed == close["observed"]
        if "scott_pi" in close:
            assert pooled.value == close["scott_pi"]
        if "chance" in close and measure != "cohen_kappa":
            assert figure.expected == close["chance"]


def test_the_interval_of_ac1_is_as_wide_as_gwets_standard_error_makes_it(oracles):
    oracle = oracles["gwet-2014-abstractors"]
    ac1 = rated(oracle["data"])["label"].gwet_ac1
    assert ac1.high - ac1.low == pytest.approx(2 * 1.98 * oracle["expected"]["se"], rel=0.15)


def test_unitizing(oracles):
    oracle = oracles["krippendorff-2004-unitizing"]
    data = oracle["data"]

    def levels(categories):
        answers = {"0": [], "1": []}
        for unit in (unit for unit in data["units"] if unit["category"] in categories):
            start = unit["begin"] - data["continuum_begin"]
            answers[str(unit["rater"])].append(Mention("x", ((start, start + unit["length"]),), unit["category"]))
        return measure_agreement([Document("1", "x" * data["continuum_length"], {}, answers)], None)

    assert levels("ck")["label"].alpha_unitizing.value == pytest.approx(oracle["checks"][0]["value"], abs=1e-6)
    assert levels("c")["overlap"].alpha_unitizing.value == pytest.approx(oracle["own_values"]["c"]["alpha"])
    assert levels("k")["overlap"].alpha_unitizing.value == 1


def test_knowtators_own_reports(reference, tmp_path):
    for path in (reference / "samples/knowtator-iaa").glob("*.xml"):
        shutil.copy(path, tmp_path)
    documents = read(tmp_path)
    # These classes are ontology ids, so they are read as concepts. Here they serve as labels too.
    for answer in (answer for document in documents for answer in document.annotations.values()):
        answer[:] = [replace(mention, label=mention.label or mention.concepts[0]) for mention in answer]
    levels = measure_agreement(documents, None)
    assert levels["span"].cohen_kappa.undefined.startswith("The texts are missing")
    figures = [levels[level].all_way for level in ("label", "span", "linked")]
    assert [(f"{figure.value:.2%}", figure.units) for figure in figures] == [
        ("76.32%", 456),
        ("84.21%", 456),
        ("76.75%", 456),
    ]
