from itertools import permutations

import pytest

from corpus.documents import Document, Mention
from corpus.errors import InputError
from evaluation.cleaning import Cleaner
from evaluation.consensus import consensus_of, count_votes, rule_named
from tests.builders import item, marked


def gold(document, vocabulary=None, rule="half"):
    return consensus_of(document, rule_named(rule), vocabulary).annotations["consensus"]


def votes(document, vocabulary=None, rule="half"):
    return {mention.text: mention.votes for mention in gold(document, vocabulary, rule)}


@pytest.mark.parametrize(("rule", "kept"), [("half", "abc"), ("majority", "ab"), ("all", "a"), ("2", "abcd")])
def test_each_rule_has_its_threshold(rule, kept):
    assert "".join(votes(item("abcde", "abcd", "abc", "ab", "a", "a"), rule=rule)) == kept


def test_an_unknown_rule_lists_the_known_ones():
    with pytest.raises(InputError, match="half, majority, any, all"):
        rule_named("0")


def test_one_vote_of_two_does_not_pass():
    assert votes(item(["gout", "pain"], ["gout"])) == {"gout": 2}


def test_nothing_here_votes_against():
    assert votes(item(["gout"], ["gout"], [], [], [])) == {}


def test_an_annotator_votes_once_for_a_concept(vocabulary):
    assert votes(item(["heart attack", "Myocardial infarctions"], [], [], []), vocabulary) == {}


def test_names_of_one_concept_vote_together_in_any_order(vocabulary):
    for answers in permutations([["heart attack"], ["MI"], ["heart attack"], ["myocardial infarction"]]):
        assert gold(item(*answers), vocabulary) == [Mention("heart attack", concepts=("X:1",), votes=4)]


def test_an_ambiguous_name_stands_alone_when_two_of_its_concepts_are_named(vocabulary):
    document = item(["heart attack"], ["MI"], ["mitral regurgitation"])
    assert votes(document, vocabulary, "1") == {"heart attack": 1, "MI": 1, "mitral regurgitation": 1}


def test_an_annotator_who_does_not_link_has_no_vote_on_concepts():
    [mention] = gold(item([marked(0, 4, "D1")], [marked(0, 4)], [marked(0, 4)]))
    assert (mention.spans, mention.concepts, mention.votes) == (((0, 4),), ("D1",), 3)


@pytest.mark.parametrize(("rule", "gold"), [("half", []), ("majority", []), ("any", [("X:3", "X:4")])])
def test_a_tie_on_a_spans_concept_never_makes_gold_without_one(rule, gold):
    answers = {"a": [marked(0, 4, "X:3")], "b": [marked(0, 4, "X:4")], "does not link": [marked(0, 4)]}
    candidates = count_votes(Document("1", "xxxx", annotations=answers), rule_named(rule), None)
    assert [candidate.mention.concepts for candidate in candidates if candidate.passes] == gold


def test_the_2003_study_takes_what_three_of_six_listed_once_it_is_cleaned():
    answers = [["Migraine and Heart Arrest"], ["migraine", "heart arrest."], ["the heart arrest", "a pilot study"]]
    answers += [["the pilot study"], ["Migraine"], ["headache"]]
    typed = item(*answers, text="Migraine and heart arrest: a pilot study")
    document = Document("1", typed.text, {}, Cleaner(None).clean(typed.text, typed.annotations).answers)
    assert {text.lower(): count for text, count in votes(document).items()} == {"heart arrest": 3, "migraine": 3}


def test_the_2009_study_has_three_who_mark_and_two_who_link():
    answers = [[marked(0, 4, "C1"), marked(5, 7, "C2")], [marked(0, 4, "C1"), marked(5, 7, "C3")]]
    candidates = count_votes(item(*answers, [marked(0, 4), marked(5, 7)]), rule_named("all"), None)
    assert [(c.mention.concepts, c.passes, len(c.versions)) for c in candidates] == [(("C1",), True, 0), ((), False, 2)]
