import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import approx_fprime
from scipy.spatial.distance import mahalanobis

from recognizers.priority.calibration import Calibration, Classifier
from recognizers.priority.examples import Examples
from recognizers.priority.fitting import fit
from recognizers.priority.formulas import loss_and_slopes, prob_and_qual, weights
from recognizers.priority.reports import Figures
from recognizers.priority.spelling import learn_spelling
from recognizers.priority.validation import cross_validate, ranking_figures

tokens = st.lists(st.tuples(st.floats(0.05, 0.95), st.floats(0.05, 0.95)), min_size=1, max_size=8)


@pytest.mark.parametrize(
    ("p", "q", "shares", "prob", "qual"),
    [
        ([0.8], [0.6], [1], 0.8, 0.6),
        ([0.2, 0.9], [0.5, 0.8], [0.2, 0.8], 0.76, 0.784211),
        ([0.9, 0.6, 0.1], [0.7, 0.5, 0.8], [0.1, 0.1, 0.8], 0.23, 0.783117),
    ],
)
def test_the_worked_values(p, q, shares, prob, qual):
    assert weights(np.array(q)).tolist() == pytest.approx(shares)
    assert prob_and_qual(np.array(p), np.array(q)) == pytest.approx((prob, qual), abs=1e-6)


@given(tokens, st.booleans())
def test_the_slopes_are_those_of_equation_2(phrase, inside):
    def loss(values):
        prob, _ = prob_and_qual(*values.reshape(2, -1))
        return -np.log(prob if inside else 1 - prob)

    values = np.array(phrase).T
    found, by_p, by_q = loss_and_slopes(values[0][:, None], values[1][:, None], np.array([inside]))
    assert found == pytest.approx(loss(values))
    assert np.append(by_p, by_q) == pytest.approx(approx_fprime(values.ravel(), loss), abs=1e-4)


def test_training_trusts_a_deciding_word_and_not_one_that_follows_anything():
    firsts = [f"w{number}" for number in range(30)]
    sides = [[f"{first} {head} {tail}" for first in firsts for tail in ("", "type ")] for head in ("cancer", "kinase")]
    examples = Examples(*(dict.fromkeys(names, 0) for names in sides))
    fitted = fit(list(examples.blocks(np.ones(120, bool))), len(examples.words), lambda: None)
    p, q = (dict(zip(examples.words, values, strict=True)) for values in fitted[:2])
    assert p["cancer"] > 0.99 > 0.01 > p["kinase"]
    assert min(q["cancer"], q["kinase"]) > 0.9 > 0.1 > q["type"]


def test_an_unknown_token_is_judged_by_its_spelling():
    stems = [first + second for first in ("neur", "hepat", "gastr", "derm", "myel") for second in "abcdefghijklmnop"]
    spelling = learn_spelling([stem + "itis" for stem in stems], [stem + "ase" for stem in stems])
    inflammation, enzyme, other_script = spelling.p(["nephritis", "nephrase", "腎"])
    assert inflammation > 0.9 > 0.1 > enzyme
    assert 0.1 < other_script < 0.9
    assert spelling.p(["nephrase"]).tolist() == [enzyme]


def test_the_score_is_the_difference_of_two_mahalanobis_distances():
    random = np.random.default_rng(1)
    vectors, inside = random.random((200, 2)) ** [1, 3], np.arange(200) < 80
    near, far = (
        mahalanobis([0.7, 0.2], side.mean(axis=0), np.linalg.inv(np.cov(side.T, bias=True))) ** 2
        for side in (vectors[inside], vectors[~inside])
    )
    assert Classifier.of(vectors, inside).score(np.array([0.7, 0.2])) == pytest.approx(far - near, abs=1e-3)


def test_calibration_pools_what_is_out_of_order_and_joins_the_steps():
    calibration = Calibration.of(np.array([1.0, 2, 4, 5]), np.array([False, True, False, True]))
    assert calibration.probability(np.array([0, 1, 2, 3, 5, 9])).tolist() == [0, 0, 0.25, 0.5, 1, 1]


def test_average_precision_and_break_even_by_hand():
    inside = np.array([True, False, True, False])
    assert ranking_figures(np.array([4.0, 3, 2, 1]), inside) == Figures((1 + 2 / 3) / 2, 0.5)
    assert ranking_figures(np.zeros(4), inside) == Figures(0.5, 0.5)


def test_folds_by_concept_keep_synonyms_from_vouching_for_each_other():
    random = np.random.default_rng(1)
    words = ["".join(random.choice(list("abcdefgh"), 9)) for _ in range(600)]
    sides = [{f"{form} {word} ": n for n, word in enumerate(words[side::2]) for form in "wxyz"} for side in (0, 1)]
    examples = Examples(*sides)
    by_name, by_concept = (
        cross_validate(examples, groups, lambda: None).figures for groups in (np.arange(2400), examples.concepts)
    )
    assert by_name.break_even > 0.85
    assert by_concept.break_even == pytest.approx(0.5, abs=0.07)
