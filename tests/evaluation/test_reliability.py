import json
from random import Random

import pytest
from msgspec.structs import replace

from corpus.documents import Document, Mention
from evaluation.consensus import consensus_of, count_votes, rule_named
from evaluation.consensus.reliability.dawid_skene import dawid_skene
from evaluation.consensus.reliability.learning import learn
from tests.builders import item
from tests.crowds import CAREFUL, CARELESS, HASTY, answered, exact_f1

TEXT = "We saw severe gout in men with breast and ovarian cancer, but no + sign of asthma in any of them at all."
both_tasks = pytest.mark.parametrize("listing", [True, False], ids=["lists", "spans"])


def mark(*pieces, label="", concept=""):
    spans = tuple((TEXT.index(piece), TEXT.index(piece) + len(piece)) for piece in pieces)
    return Mention(" ".join(pieces), spans, label, (concept,) if concept else ())


def study(*answers, listing=False, items=1):
    given = [[mark(m) if isinstance(m, str) and not listing else m for m in answer] for answer in answers]
    return [item(*given, text=TEXT)] * items


def gold(documents):
    return consensus_of(documents[0], learn(documents, None), None).annotations["consensus"]


def words(documents):
    return sorted(mention.text for mention in gold(documents))


@pytest.fixture(scope="module")
def golds():
    """Texts of invented words, with five mentions of two words each."""
    random, documents = Random(1), []
    for number in range(80):
        text = " ".join(f"w{word}" for word in random.sample(range(1000, 10_000), 100))
        starts = [6 * word for word in random.sample(range(2, 98, 4), 5)]
        mentions = [Mention(text[start : start + 11], ((start, start + 11),)) for start in starts]
        documents.append(Document(str(number), text, {}, {"gold": mentions}))
    return documents


@both_tasks
def test_it_finds_the_careless_and_beats_counting_heads(golds, listing):
    answers = list(answered(golds, [CAREFUL, CAREFUL, HASTY, CARELESS, CARELESS, CARELESS], listing=listing))
    fit = learn(answers, None)
    learned, counted = (
        exact_f1([consensus_of(document, rule, None) for document in answers], golds, listing=listing)
        for rule in (fit, rule_named("half"))
    )
    ranked = [name for name, _ in fit.ranking()]
    assert (sorted(ranked[:2]), ranked[2]) == (["s0", "s1"], "s2")
    assert learned > counted + 0.05


@both_tasks
def test_the_order_of_items_and_the_names_of_annotators_change_nothing(golds, listing):
    answers = list(answered(golds, [CAREFUL, HASTY, HASTY, CARELESS], listing=listing))
    renamed = [
        replace(d, annotations={f"z{9 - int(name[1])}": given[::-1] for name, given in reversed(d.annotations.items())})
        for d in answers
    ]
    fit, other = learn(answers, None), learn(renamed[::-1], None)
    assert [consensus_of(d, fit, None) for d in answers] == [consensus_of(d, other, None) for d in renamed]


def test_every_mark_is_within_a_candidate_that_has_a_probability(golds):
    answers = list(answered(golds, [CAREFUL, HASTY, CARELESS], listing=False))
    fit = learn(answers, None)
    for document in answers:
        candidates = count_votes(document, fit, None)
        within = {(name, v.mention.spans) for c in candidates for v in c.versions or [c] for name in v.annotators}
        assert within == {(name, m.spans) for name, answer in document.annotations.items() for m in answer}
        assert all(0 <= c.mention.score <= 1 and (c.mention.score > 0.5 or not c.passes) for c in candidates)


@both_tasks
@pytest.mark.parametrize("items", [1, 3, 50])
@pytest.mark.parametrize(
    ("answers", "expected"),
    [
        ([["gout", "asthma"]], ["asthma", "gout"]),
        ([["gout", "asthma"], ["gout", "men"]], ["gout"]),
        ([["gout"], []], []),
        ([[], [], []], []),
        ([["gout", "asthma"], ["gout", "asthma"], []], ["asthma", "gout"]),
        ([["gout", "asthma"], ["gout", "asthma"], [TEXT]], ["asthma", "gout"]),
        ([["gout"], ["gout"], ["gout", "We", "saw", "men", "with", "but", "sign", "any", "them"]], ["gout"]),
    ],
    ids=["one", "two", "one of two", "nothing", "marks nothing", "marks all", "marks each word"],
)
def test_small_and_odd_teams_get_what_common_sense_gives(answers, expected, items, listing):
    assert words(study(*answers, listing=listing, items=items)) == expected


@both_tasks
@pytest.mark.parametrize("items", [1, 3])
def test_with_little_to_learn_from_two_of_three_pass_and_one_does_not(items, listing):
    answers = ["gout", "asthma"], ["gout", "asthma", "saw"], ["gout", "men"]
    assert words(study(*answers, listing=listing, items=items)) == ["asthma", "gout"]


def test_someone_who_shares_no_item_has_no_record():
    fit = learn([item(["gout"], ["gout"]), Document("2", "Gout", {}, {"alone": [Mention("gout")]})], None)
    assert [name for name, _ in fit.ranking()] == ["a", "b"]


def test_nested_adjacent_discontinuous_and_wordless_mentions_survive():
    given = ["severe", "gout", mark("breast", "cancer"), "ovarian cancer", "cancer", "+"]
    assert words(study(given, given, given, [], items=5)) == [
        "+",
        "breast cancer",
        "cancer",
        "gout",
        "ovarian cancer",
        "severe",
    ]


def test_one_persons_mark_within_likely_words_does_not_pass():
    whole = "breast and ovarian cancer"
    assert words(study([whole, "and"], [whole], [whole], items=5)) == [whole]


def test_a_tie_on_the_concept_goes_to_whoever_usually_agrees_with_the_others():
    right, wrong = [mark("gout", concept="X:1")], [mark("gout", concept="X:0")]
    tied = study(wrong, right, [mark("gout")])
    assert gold(tied) == []
    assert [mention.concepts for mention in gold(tied + study(wrong, right, right, items=5))] == [("X:1",)]


def test_dawid_and_skenes_own_example(reference):
    oracles = json.loads((reference / "reference/agreement-oracles.json").read_text())["oracles"]
    [oracle] = [oracle for oracle in oracles if oracle["measure"] == "dawid_skene"]
    estimate = dawid_skene(
        [
            (patient, observer, rating)
            for patient, row in enumerate(oracle["data"]["items_by_observers"])
            for observer, ratings in enumerate(row)
            for rating in ratings
        ]
    )
    order = [estimate.categories.index(category) for category in (1, 2, 3, 4)]
    assert list(estimate.likeliest.values()) == oracle["computed_labels"]
    assert estimate.priors[order] == pytest.approx(oracle["checks"][-1]["class_priors"], abs=1e-4)
    for observer in range(4):
        rows = oracle["expected"][f"observer{observer + 1}_rows_true_cols_given"]
        found = estimate.confusions[observer][order][:, order]
        assert list(found.flat) == pytest.approx([rate for row in rows for rate in row], abs=oracle["tolerance"])
