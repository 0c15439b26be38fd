import pytest
from scipy import stats

from evaluation.scores import Scorer
from tests.builders import linked, listed, marked


def scores(*items, vocabulary=None):
    scorer = Scorer(vocabulary)
    for gold, system, *answers in items:
        scorer.add(gold, system, answers[0] if answers else None)
    return scorer.scores()


@pytest.mark.parametrize(
    ("found", "exact", "partial"),
    [
        ("Trigeminal Ganglion Neuron", 1, 1),
        ("trigeminal ganglia", 0, 1),
        ("neurons", 0, 1),
        ("trigeminal neurons", 0, 0),
        ("ganglia trigeminal", 0, 0),
        ("geminal ganglia", 0, 0),
        ("rat trigeminal ganglia neurons", 0, 0),
    ],
)
def test_a_partial_match_is_an_unbroken_run_of_the_gold_words(found, exact, partial):
    result = scores((listed("trigeminal ganglia neurons"), listed(found)))
    assert (result["exact"].recall, result["partial"].recall) == (exact, partial)


@pytest.mark.parametrize(
    ("found", "recall"), [(linked("myocardial infarction", "X:1"), 1), (linked("heart attack", "X:5"), 0)]
)
def test_a_linked_mention_is_judged_by_its_concept(vocabulary, found, recall):
    result = scores((listed("heart attack"), [found]), vocabulary=vocabulary)
    assert result["exact"].recall == result["partial"].recall == recall


def test_two_partial_matches_recall_one_gold_concept_once():
    partial = scores((listed("migraine headache", "aura"), listed("migraine", "headache", "Headaches")))["partial"]
    assert (partial.recall, partial.precision, partial.counts.found) == (0.5, 1, 2)


def test_weak_precision_counts_what_anyone_listed_and_is_null_without_answers():
    gold, system = listed("gout"), listed("gout", "diet", "men", "study")
    assert scores((gold, system, listed("gout", "diets")))["exact"].weak_precision == 0.5
    assert scores((gold, system))["exact"].weak_precision is None


def test_means_leave_out_undefined_items_and_have_a_t_interval():
    sizes = [(4, 2), (5, 2), (2, 1), (5, 3), (3, 0)]
    exact = scores(*[(listed(*"abcde"[:g]), listed(*"abcde"[:s])) for g, s in sizes * 4], ([], listed("z")))["exact"]
    recalls = [s / g for g, s in sizes * 4]
    expected = stats.ttest_1samp(recalls, 0).confidence_interval()
    mean = exact.mean["recall"]
    assert (mean.value, mean.low, mean.high, mean.n) == pytest.approx((0.4, *expected, 20))
    assert (exact.mean["precision"].n, exact.recall, exact.precision) == (17, 32 / 76, 32 / 33)


def test_mention_and_concept_levels_differ(vocabulary):
    gold = [marked(0, 4, "X:91"), marked(5, 9, "X:3|X:4"), marked(10, 12, "-1")]
    system = [marked(0, 3, "X:1"), marked(5, 9, "X:3"), marked(10, 12, "-1")]
    result = scores((gold, system), vocabulary=vocabulary)
    assert (result["mention"].f1, result["overlap"].f1) == (pytest.approx(2 / 3), 1)
    assert (result["concept"].precision, result["concept"].recall) == (1, 2 / 3)


def test_a_level_that_the_gold_cannot_support_is_undefined():
    mention = scores((listed("gout"), [marked(0, 4)]))["mention"]
    assert (mention.f1, mention.undefined) == (None, "The gold has no spans.")


def test_a_listed_answer_counts_for_weak_precision_at_the_level_of_concepts(vocabulary):
    scorer = Scorer(vocabulary)
    found = [linked("migraine", "X:5"), linked("aspirin", "X:6")]
    tally = scorer.add(found[:1], found, listed("migraine", "acetylsalicylic acid")).tallies["concept"]
    assert (tally.precision, tally.weak_precision) == (0.5, 1)
