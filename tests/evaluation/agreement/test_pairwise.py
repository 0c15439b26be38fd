from random import Random

import pytest
from msgspec.structs import replace

from corpus.documents import Document, Mention
from evaluation.agreement import measure_agreement
from tests.builders import item, listed, marked
from tests.panels import measures_of, simulated


def f1(*documents, vocabulary=None):
    levels = measure_agreement(documents, vocabulary)
    return {level: result.pairwise_f1.value for level, result in levels.items() if not result.undefined}


def test_agreement_is_pooled_over_items_and_averaged_over_pairs():
    documents = [item("wxyz", "wxyz", "w"), item("p", "q", id="2")]
    assert f1(*documents)["phrase"] == pytest.approx((8 / 10 + 2 / 5 + 2 / 5) / 3)


def test_one_shared_span_among_a_hundred_is_low():
    first, second = ([marked(0, 1), *(marked(n, n + 1) for n in range(start, start + 50))] for start in (10, 100))
    assert f1(item(first, second))["span"] == pytest.approx(2 / 102)


def test_the_same_span_with_another_concept_agrees_only_as_a_span():
    levels = f1(item([marked(0, 4, "D1")], [marked(0, 4, "D2")]))
    assert levels == {"phrase": 1, "span": 1, "overlap": 1, "linked": 0, "concept": 0}


def test_one_who_found_nothing_is_no_second_linker():
    with_link = [marked(0, 4, "D1")]
    assert list(f1(item(with_link, [marked(0, 4)], []))) == ["phrase", "span", "overlap"]
    assert f1(item(with_link, with_link, []))["concept"] == pytest.approx(1 / 3)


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
        ([], "Agreement needs at least two annotators."),
        ([item([], [])], "Every answer is empty."),
        ([item(["gout"]), Document("2", "t", {}, {"b": listed("gout")})], "No two annotators answered the same item."),
    ],
)
def test_undefined_is_not_zero(documents, reason):
    result = measure_agreement(documents, None)["phrase"]
    assert {(figure.value, figure.undefined) for figure in measures_of(result).values()} == {(None, reason)}


def test_the_interval_does_not_depend_on_the_order_of_the_file():
    documents = [item("abc"[: n % 3 + 1], "bcd"[: n % 2 + 1], id=str(n)) for n in range(30)]
    forwards, backwards = (measure_agreement(d, None)["phrase"].pairwise_f1 for d in (documents, documents[::-1]))
    assert forwards == backwards
    assert forwards.low < forwards.value < forwards.high


def test_no_figure_depends_on_the_order_of_items_annotators_or_mentions():
    documents, random = list(simulated(40, 1, annotators=5, each=3)), Random(1)
    shuffled = [
        replace(
            d, annotations={name: random.sample(given, len(given)) for name, given in reversed(d.annotations.items())}
        )
        for d in random.sample(documents, 40)
    ]
    assert measure_agreement(shuffled, None) == measure_agreement(documents, None)


def test_counting_a_few_items_at_a_time_changes_nothing(monkeypatch):
    documents = list(simulated(40, 2, annotators=5, each=3))
    whole = measure_agreement(documents, None)
    monkeypatch.setattr("evaluation.agreement.panels._PART", 200)
    assert measure_agreement(documents, None) == whole


def test_the_mean_of_the_2009_papers_three_pairs_is_73_10():
    """Its Table 4 has 71.77%, 75.86% and 71.68%. Here each pair's marks overlap that often in 10,000."""
    documents = []
    for pair, matches in (("ab", 7177), ("ac", 7586), ("bc", 7168)):
        first = [marked(4 * n, 4 * n + 2) for n in range(10_000)]
        second = [marked(4 * n + (1 if n < matches else 2), 4 * n + 3) for n in range(10_000)]
        documents.append(Document(pair, "", {}, dict(zip(pair, (first, second), strict=True))))
    overlap = measure_agreement(documents, None)["overlap"]
    assert [pair.f1 for pair in overlap.pairs] == [0.7177, 0.7586, 0.7168]
    assert f"{overlap.pairwise_f1.value:.2%}" == "73.10%"


def test_two_of_three_is_no_all_way_match():
    levels = measure_agreement([item([marked(0, 2), marked(4, 6)], [marked(0, 2), marked(4, 6)], [marked(0, 3)])], None)
    assert [(levels[level].all_way.value, levels[level].all_way.units) for level in ("span", "overlap")] == [
        (0, 5),
        (3 / 5, 5),
    ]


def test_all_way_partners_need_only_overlap_the_mark_that_they_are_found_for():
    assert measure_agreement([item([marked(0, 2)], [marked(4, 6)], [marked(0, 6)])], None)["overlap"].all_way.value == 1


def test_a_label_must_match_at_the_label_level_alone():
    first, second = ([Mention("A", ((0, 1),), "Gene"), Mention("t", ((2, 3),), label)] for label in ("Drug", "Gene"))
    levels = f1(item(first, second))
    assert (levels["span"], levels["label"]) == (1, 1 / 2)


def test_someone_who_does_not_link_has_no_say_on_concepts():
    levels = measure_agreement([item([marked(0, 4, "D1")], [marked(0, 4, "D1")], [marked(0, 4)])], None)
    assert [list(levels[level].annotators) for level in ("span", "concept")] == [["a", "b", "c"], ["a", "b"]]
    assert levels["linked"].all_way.value == 1


def test_one_category_leaves_every_kappa_undefined():
    concept = measure_agreement([item([marked(0, 7, "D1")], [marked(0, 7, "D1")], id=str(n)) for n in range(20)], None)
    for level in ("overlap", "concept"):
        figures = measures_of(concept[level])
        assert {name for name, figure in figures.items() if not figure.undefined} <= {
            "pairwise_f1",
            "all_way",
            "alpha_unitizing",
        }
        assert figures["fleiss_kappa"].undefined.startswith("Only one category was used")


def test_kappa_is_over_every_word_and_not_over_the_mentions_that_were_proposed():
    text = "word " * 100
    first, second = ([marked(0, 4), marked(start, start + 4)] for start in (5, 10))
    kappa = measure_agreement([item(first, second, text=text)], None)["overlap"].cohen_kappa
    chance = 0.02**2 + 0.98**2
    assert (kappa.value, kappa.units, kappa.unit) == (pytest.approx((0.98 - chance) / (1 - chance)), 100, "words")


def test_without_the_texts_nothing_is_corrected_for_chance():
    figures = measures_of(measure_agreement([item([marked(0, 4)], [marked(2, 4)], text="")], None)["overlap"])
    assert [name for name, figure in figures.items() if figure.value is not None] == ["pairwise_f1", "all_way"]
    assert figures["alpha_unitizing"].undefined.startswith("The texts are missing")


def test_the_sentences_of_one_document_are_resampled_together():
    documents = list(simulated(20, 3))
    copies = [replace(d, id=f"{d.id}.{n}", meta={"source": d.id}) for d in documents for n in range(9)]
    once, copied = (measure_agreement(given, None)["span"].pairwise_f1 for given in (documents, copies))
    assert (copied.n, copied.low, copied.high) == (20, once.low, once.high)


def test_full_agreement_on_a_few_documents_is_not_certainty():
    few, many = (
        measure_agreement([item(["gout"], ["gout"], id=str(n)) for n in range(count)], None)["phrase"].pairwise_f1
        for count in (5, 500)
    )
    assert few.low < 0.5 < 0.99 < many.low < many.high == few.high == 1
