from itertools import permutations
from random import Random

import pytest

from corpus.documents import Document, Mention
from evaluation.consensus import count_votes, rule_named
from tests.builders import item

TEXT = "The severe hereditary breast cancer patients, and ovarian cancer. 乳腺癌和卵巢癌患者"


def mark(words, label="", *concepts, **attributes):
    start = TEXT.index(words)
    return Mention(words, ((start, start + len(words)),), label, concepts, attributes)


def counted(*answers, rule="half"):
    given = [[mark(m) if isinstance(m, str) else m for m in answer] for answer in answers]
    return count_votes(item(*given, text=TEXT), rule_named(rule), None)


def summary(*answers, rule="half"):
    return [(c.mention.text, "".join(c.annotators), c.passes) for c in counted(*answers, rule=rule)]


def test_near_boundaries_pool_their_votes_and_the_central_one_wins():
    [candidate] = counted(["hereditary breast cancer"], ["breast cancer"], ["breast cancer patients"], [], [], [])
    assert (candidate.mention.text, candidate.mention.votes, candidate.passes) == ("breast cancer", 3, True)
    assert [version.annotators for version in candidate.versions] == [["a"], ["b"], ["c"]]


def test_those_who_agree_leave_no_versions():
    [candidate] = counted([mark("cancer", "Disease", "X:9")], [mark("cancer", "Disease")], [])
    assert (candidate.mention.concepts, candidate.versions) == (("X:9",), [])


def test_the_same_words_vote_together_and_the_tidy_mark_stands_for_them():
    answers = [[" ovarian cancer."], ["ovarian cancer"], ["ovarian cance"], *[["and ovarian cancer"]] * 2]
    assert summary(*answers) == [("ovarian cancer", "abcde", True)]


@pytest.mark.parametrize(("other", "passes"), [("ovarian cancer.", True), ("and ovarian cancer", False)])
def test_the_rule_of_all_needs_the_same_words(other, passes):
    assert summary(["ovarian cancer"], [other], rule="all") == [("ovarian cancer", "ab", passes)]


def test_pooling_never_chains():
    assert summary(["breast"], ["breast cancer"], ["cancer"]) == [("breast", "ab", True), ("cancer", "c", False)]


def test_a_long_mark_does_not_vote_for_a_short_one_within_it():
    assert [passes for *_, passes in summary(["The severe hereditary breast cancer"], ["breast cancer"], [])] == [
        False,
        False,
    ]


def test_what_one_annotator_gave_as_two_mentions_stays_two():
    nested = summary(["breast cancer", "cancer"], ["breast cancer"], ["cancer"])
    assert nested == [("breast cancer", "ab", True), ("cancer", "ac", True)]
    adjacent = summary(["breast", "cancer"], ["breast", "cancer"], ["breast cancer"])
    assert adjacent == [("breast", "abc", True), ("cancer", "ab", True)]
    twice = [mark("breast", "Anatomy"), mark("breast", "Site")]
    assert [(c.mention.label, c.passes) for c in counted(twice, twice)] == [("Anatomy", True), ("Site", True)]


def test_half_the_words_under_another_label_are_another_mention():
    assert len(counted([mark("breast", "Anatomy")], [mark("breast cancer", "Disease")])) == 2


def test_text_without_spaces_is_measured_in_characters():
    assert [annotators for _, annotators, _ in summary(["卵巢癌"], ["卵巢癌患"], ["乳腺癌和卵"])] == ["c", "ab"]


def test_span_label_concept_and_attribute_each_have_their_own_vote():
    [candidate] = counted(
        [mark("hereditary breast cancer", "Disease", "X:3", negated=True)],
        [mark("breast cancer", "Finding", "X:3", negated=True)],
        [mark("breast cancer", "Disease", "X:9", negated=True)],
        [mark("breast cancer", "Disease", "X:3")],
        rule="majority",
    )
    assert candidate.passes
    assert candidate.mention == Mention("breast cancer", ((22, 35),), "Disease", ("X:3",), {"negated": True}, votes=4)
    assert len(candidate.versions) == 4


@pytest.mark.parametrize("other", [mark("cancer", "Finding"), mark("cancer", "Disease", negated=True)])
def test_a_tie_on_the_label_or_an_attribute_waits(other):
    assert summary(*[[mark("cancer", "Disease")], [other]] * 2) == [("cancer", "abcd", False)]


def test_nothing_depends_on_the_order_or_the_names_of_the_annotators():
    random = Random(1)

    def any_mark():
        start = random.randrange(45)
        end = start + random.randint(3, 25)
        concepts = tuple(random.sample(["X:1", "x:1", "X:2"], random.randint(0, 2)))
        return Mention(TEXT[start:end], ((start, end),), random.choice(["A", "B", ""]), concepts)

    for _ in range(60):
        marks = [any_mark() for _ in range(8)]
        answers = [random.sample(marks, 3) for _ in range(4)]
        results = [
            [(c.mention, c.passes, [(v.mention, v.votes) for v in c.versions]) for c in counted(*order)]
            for order in permutations([random.sample(answer, 3) for answer in answers])
        ]
        assert all(result == results[0] for result in results)


def test_twenty_thousand_nested_marks_an_answer_are_pooled_in_pairs():
    answers = {
        name: [Mention("", ((0, 3 * words + slip),)) for words in range(1, 20_001)]
        for name, slip in [("a", -1), ("b", 0)]
    }
    candidates = count_votes(Document("1", "ab " * 20_000, {}, answers), rule_named("all"), None)
    assert [candidate.passes for candidate in candidates] == [True] * 20_000
