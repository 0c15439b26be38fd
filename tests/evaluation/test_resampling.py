import numpy as np
import pytest
from scipy import stats

from evaluation.intervals import Estimate, mean_ratio
from evaluation.scoring.ledger import Counts
from evaluation.scoring.resampling import Difference, compare_pairs, holm, ratio_intervals
from tests.scoring import comparisons, coverage, simulated_runs


def difference(first, second):
    return compare_pairs([(Difference("A", "B", "concept"), first, second)])[0]


def test_the_intervals_cover_about_95_percent():
    assert coverage(documents=60, studies=400) == pytest.approx(
        {"precision": 0.95, "recall": 0.95, "f1": 0.95}, abs=0.03
    )


@pytest.mark.parametrize("documents", [3, 5, 7])
def test_the_intervals_cover_with_few_documents_too(documents):
    assert min(coverage(documents, studies=300).values()) >= 0.91
    assert comparisons(documents, studies=100, skills=[1, 0.75])[1] >= 0.9


def test_an_interval_is_never_narrower_than_wilsons_for_its_counts():
    counts = Counts(np.arange(5), np.arange(5), np.array([[3, 2, 2, 2, -1]] + [[1, 1, 1, 1, -1]] * 4))
    found, least = ratio_intervals(counts), stats.binomtest(6, 7).proportion_ci(method="wilson").low
    assert (found["recall"].low, found["f1"].low) == pytest.approx((least, 2 * least / (1 + least)))


def test_a_mean_without_spread_has_no_interval():
    assert mean_ratio([1.0, 1.0]) == Estimate(1, n=2)
    assert mean_ratio([0.1] * 3) == Estimate(0.1, n=3)


def test_three_equal_runs_are_rarely_told_apart_and_their_intervals_hold_together():
    significant, covered = comparisons(documents=40, studies=200, skills=[1, 1, 1])
    assert 0.01 <= significant <= 0.08
    assert covered >= 0.92


def test_a_real_difference_is_found_and_its_interval_holds_it():
    significant, covered = comparisons(documents=60, studies=60, skills=[1, 0.75])
    assert significant >= 0.9
    assert covered >= 0.88


@pytest.mark.parametrize("seed", range(4))
def test_p_is_that_of_scipys_exact_permutation_test(seed):
    first, second = simulated_runs(np.random.RandomState(seed), 10, [1, 0.85])
    documents = np.concatenate([first.by_source()[1], second.by_source()[1]])

    def f1(places):
        gold, hits, found = documents[places.astype(int), :3].sum(axis=0)
        return 2 * hits / (gold + found)

    places = np.arange(10), np.arange(10, 20)
    exact = stats.permutation_test(places, lambda a, b: f1(b) - f1(a), permutation_type="samples", n_resamples=np.inf)
    ours = difference(first, second)
    assert (ours.f1.value, ours.p) == (pytest.approx(exact.statistic), pytest.approx(exact.pvalue, abs=0.03))


def test_the_interval_is_close_to_scipys_bootstrap_of_documents():
    [counts] = simulated_runs(np.random.RandomState(1), 500, [1])
    gold, hits = counts.by_source()[1][:, :2].T
    theirs = stats.bootstrap(
        (gold, hits), lambda g, h, axis: h.sum(axis) / g.sum(axis), paired=True, rng=1, n_resamples=4000
    )
    ours = ratio_intervals(counts)["recall"]
    assert (ours.low, ours.high) == pytest.approx(tuple(theirs.confidence_interval), abs=0.004)


def test_the_order_of_the_items_changes_no_digit():
    [counts] = simulated_runs(np.random.RandomState(2), 30, [1])
    backwards = Counts(counts.positions, 29 - counts.sources[::-1], counts.values[::-1])
    assert ratio_intervals(backwards) == ratio_intervals(counts)


def test_a_run_does_not_differ_from_itself():
    [counts] = simulated_runs(np.random.RandomState(3), 30, [1])
    same = difference(counts, counts)
    assert (same.f1.value, same.f1.low, same.p, same.corrected_p) == (0, None, 1, 1)


def test_a_perfect_score_on_few_documents_is_not_certain():
    counts = Counts(np.arange(10), np.arange(10), np.array([[1, 1, 1, 1, -1]] * 10))
    exact = stats.binomtest(10, 10).proportion_ci()
    assert ratio_intervals(counts)["recall"].low == pytest.approx(exact.low)


def test_holms_correction_steps_down_and_never_falls():
    assert holm([0.04, 0.01, 0.03, 0.6]) == pytest.approx([0.09, 0.04, 0.09, 0.6])
