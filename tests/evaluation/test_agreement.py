import pytest

from corpus.documents import Document
from evaluation.agreement import measure_agreement
from tests.builders import item, listed, marked


def f1(*documents, vocabulary=None):
    return {level: result.pairwise_f1.value for level, result in measure_agreement(documents, vocabulary).items()}


def test_agreement_is_pooled_over_items_and_averaged_over_pairs():
    documents = [item("wxyz", "wxyz", "w"), item("p", "q", id="2")]
    assert f1(*documents)["phrase"] == pytest.approx((8 / 10 + 2 / 5 + 2 / 5) / 3)


def test_one_shared_span_among_a_hundred_is_low():
    first, second = ([marked(0, 1), *(marked(n, n + 1) for n in range(start, start + 50))] for start in (10, 100))
    assert f1(item(first, second))["span"] == pytest.approx(2 / 102)


def test_the_same_span_with_another_concept_agrees_only_as_a_span():
    levels = f1(item([marked(0, 4, "D1")], [marked(0, 4, "D2")]))
    assert levels == {"phrase": 1, "span": 1, "overlap": 1, "linked": 0, "concept": 0}


def test_order_and_the_spelling_of_ids_do_not_matter():
    first, second = (
        [marked(0, 4, "D1|D2"), marked(5, 7, "D3")],
        [marked(5, 7, "MESH:D3"), marked(0, 4, "D2"), marked(0, 4, "D1")],
    )
    assert set(f1(item(first, second)).values()) == {1}


def test_overlaps_are_matched_one_to_one():
    assert f1(item([marked(0, 10)], [marked(0, 4), marked(5, 10)]))["overlap"] == pytest.approx(2 / 3)


def test_synonyms_agree_given_a_vocabulary(vocabulary):
    document = item(["heart attack"], ["myocardial infarction"])
    assert (f1(document)["phrase"], f1(document, vocabulary=vocabulary)["phrase"]) == (0, 1)


@pytest.mark.parametrize(
    ("documents", "reason"),
    [
        ([item(["gout"])], "Agreement needs at least two annotators."),
        ([item([], [])], "Every answer is empty."),
        ([item(["gout"]), Document("2", "t", {}, {"b": listed("gout")})], "No two annotators answered the same item."),
    ],
)
def test_undefined_is_not_zero(documents, reason):
    result = measure_agreement(documents, None)["phrase"]
    assert (result.pairwise_f1.value, result.undefined) == (None, reason)


def test_the_interval_does_not_depend_on_the_order_of_the_file():
    documents = [item("abc"[: n % 3 + 1], "bcd"[: n % 2 + 1], id=str(n)) for n in range(30)]
    forwards, backwards = (measure_agreement(d, None)["phrase"].pairwise_f1 for d in (documents, documents[::-1]))
    assert forwards == backwards
    assert forwards.low < forwards.value < forwards.high
