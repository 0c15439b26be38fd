"""Disputes, and decisions that outlive the votes on which they were made."""

from itertools import permutations

import pytest
from msgspec.structs import replace

from corpus.documents import Document, Mention
from corpus.errors import InputError
from corpus.locating import locate
from evaluation.adjudication import Ruling, Verdict, adjudicate, gold_mentions, is_among
from evaluation.consensus import count_votes, rule_named
from evaluation.rulings import Docket
from tests.builders import item

TEXT = "Severe chronic migraine in hereditary breast and ovarian cancer"


def mark(words, *concepts, text=TEXT, **more):
    return replace(locate(text, words), concepts=concepts, **more)


def marks(*answers, text=TEXT):
    return Document("1", text, annotations={f"a{number}": answer for number, answer in enumerate(answers)})


def docket(document, rulings=(), vocabulary=None, rule="half"):
    numbered = [replace(ruling, id=number) for number, ruling in enumerate(rulings, 1)]
    candidates = count_votes(document, rule_named(rule), vocabulary)
    voters = len(document.annotations)
    return Docket(document.text, adjudicate(candidates, numbered, voters, vocabulary), voters)


def ruled(before, words, verdict, replacement=None):
    return before.rule(before.place_named(words, None), verdict, replacement)


def anything(place):
    return True


def gold(after):
    return gold_mentions(after.outcomes, None)


def kinds(document):
    return {o.candidate.mention.text: o.dispute and o.dispute.kind for o in docket(document).outcomes}


@pytest.mark.parametrize(
    ("first", "second", "kind"),
    [
        ([mark("migraine", "D1")], [mark("migraine", "MESH:D1")], None),
        ([mark("migraine", "D1")], [mark("migraine")], None),
        ([mark("migraine")], [Mention(" migraine ", ((14, 24),))], None),
        ([mark("migraine")], [], "missed"),
        ([mark("migraine")], [mark("chronic migraine")], "boundary"),
        ([mark("migraine")], [mark("Severe chronic migraine")], "boundary"),
        ([mark("migraine", label="Disease")], [mark("migraine", label="Symptom")], "label"),
        ([mark("migraine")], [mark("migraine", attributes={"Negated": True})], "label"),
        ([mark("migraine", "D1")], [mark("migraine", "D2")], "concept"),
        ([mark("migraine", "D1")], [mark("migraine", "-1")], "concept"),
    ],
)
def test_disputes_are_sorted_by_what_differs(first, second, kind):
    for answers in permutations([first, second]):
        assert set(kinds(marks(*answers)).values()) == {kind}


def test_a_nested_mention_that_only_some_added_is_missed_and_no_boundary():
    whole, part = mark("hereditary breast and ovarian cancer"), mark("cancer")
    assert kinds(marks([whole, part], [whole])) == {whole.text: None, "cancer": "missed"}


def test_a_listed_phrase_that_others_gave_in_part_is_a_boundary_dispute():
    found = kinds(item(["trigeminal ganglia neurons", "rats"], ["trigeminal ganglia"], ["trigeminal neurons", "rats"]))
    assert found == {
        "trigeminal ganglia neurons": "boundary",
        "trigeminal ganglia": "boundary",
        "trigeminal neurons": "missed",
        "rats": "missed",
    }


def test_the_most_evenly_split_come_first():
    before = docket(item("abcd", "abc", "abc", "ab", "ab", "a"))
    assert [before.outcomes[place].candidate.mention.text for place in before.worst_first()] == ["c", "b", "d"]


def test_decisions_accept_reject_change_and_add():
    answers = item(["gout", "pain", "toe"], ["gout", "pain"], ["gout"])
    before = docket(answers)
    rulings = [
        *ruled(before, "toe", Verdict.ACCEPT),
        *ruled(before, "Pains", Verdict.REJECT),
        *ruled(before, "gout", Verdict.CHANGE, Mention("acute gout")),
        Ruling(0, Verdict.ADD, Mention("diet")),
    ]
    after = docket(answers, rulings)
    assert ([mention.text for mention in gold(after)], after.worst_first()) == (["acute gout", "toe", "diet"], [])


def test_a_decision_follows_its_concept_and_is_flagged_when_the_votes_change(vocabulary):
    rulings = ruled(docket(item(["heart attack"], [])), "heart attack", Verdict.REJECT)
    [same] = docket(item(["heart attack"], []), rulings, vocabulary).outcomes
    [after] = docket(item(*[["myocardial infarction"]] * 3), rulings, vocabulary).outcomes
    assert (same.gold, same.is_open, after.gold, after.is_open) == (None, False, None, True)


def test_an_edit_into_another_gold_concept_counts_once():
    answers = item(["gout"], ["gout"], ["goot"])
    rulings = ruled(docket(answers), "goot", Verdict.CHANGE, Mention("gout"))
    assert gold(docket(answers, rulings)) == [Mention("gout", votes=3)]


@pytest.mark.parametrize("rule", ["half", "majority", "all", "any"])
def test_a_new_rule_neither_loses_nor_flags_a_decision(rule):
    answers = marks([mark("migraine", "D1")], [mark("chronic migraine", "D2")], [mark("ovarian cancer")])
    before = docket(answers)
    after = docket(answers, [*before.pick(0, 1, anything), *ruled(before, "ovarian cancer", Verdict.REJECT)], rule=rule)
    assert ([(m.text, m.concepts) for m in gold(after)], after.worst_first()) == ([("migraine", ("D1",))], [])


def test_an_accepted_mark_keeps_its_boundary_and_concept_when_late_answers_outvote_it():
    early = [[mark("migraine", "D1")], []]
    rulings = ruled(docket(marks(*early)), "migraine", Verdict.ACCEPT)
    after = docket(marks(*early, *[[mark("chronic migraine", "D2")]] * 3), rulings)
    assert (gold(after), after.outcomes[0].votes_changed) == ([mark("migraine", "D1", votes=4)], True)


def test_a_changed_concept_flags_a_decision_though_the_count_of_votes_is_the_same():
    rulings = ruled(docket(marks([mark("migraine", "D1")], [])), "migraine", Verdict.ACCEPT)
    after = docket(answers := marks([mark("migraine", "D2")], []), rulings)
    kept = docket(answers, rulings + after.keep(0))
    assert (after.worst_first("changed"), kept.worst_first(), gold(kept)[0].concepts) == ([0], [], ("D1",))


def test_a_rejection_holds_when_the_annotator_whose_boundary_led_is_excluded():
    short, long = [mark("migraine")], [mark("chronic migraine")]
    rulings = ruled(docket(marks(short, long)), "migraine", Verdict.REJECT)
    assert gold(docket(marks(long), rulings)) == []


def test_a_decision_on_one_of_two_labels_leaves_the_other():
    answers = marks([mark("migraine", label="Disease"), mark("migraine", label="Symptom")])
    assert [m.label for m in gold(docket(answers, docket(answers).rule(1, Verdict.REJECT)))] == ["Disease"]


def test_picking_rejects_what_others_gave_in_its_stead_and_nothing_else():
    whole, parts = mark("hereditary breast and ovarian cancer"), [mark("breast … cancer"), mark("ovarian cancer")]
    answers = marks([whole], parts)
    before = docket(answers)
    after = docket(answers, before.pick(before.place_named("ovarian cancer", None), 0, anything))
    assert [mention.text for mention in gold(after)] == ["ovarian cancer"]
    assert [after.outcomes[place].candidate.mention.text for place in after.worst_first()] == ["breast cancer"]


@pytest.mark.parametrize("is_accepted", [False, True])
def test_rejecting_a_synonym_never_takes_its_concept_from_the_gold_once_they_are_one(vocabulary, is_accepted):
    answers = item(*[["heart attack", "myocardial infarction"]] * 3, [])
    rulings = ruled(docket(answers), "heart attack", Verdict.ACCEPT) * is_accepted
    rulings += ruled(docket(answers, rulings), "myocardial infarction", Verdict.REJECT)
    after = docket(answers, rulings, vocabulary)
    kept = docket(answers, rulings + after.keep(0), vocabulary)
    assert ([m.concepts for m in gold(after)], after.worst_first("changed")) == ([("X:1",)], [0])
    assert ([m.concepts for m in gold(kept)], kept.worst_first()) == ([("X:1",)], [])
    assert gold(docket(answers, rulings + after.rule(0, Verdict.REJECT), vocabulary)) == []


def test_a_pick_holds_when_its_rival_joins_its_pool():
    two, three, one = mark("chronic migraine"), mark("Severe chronic migraine"), mark("migraine")
    before = docket(marks([two], [two], [three], [one]), rule="all")
    rulings = before.pick(0, 0, anything)
    after = docket(marks([two], [two], [one]), rulings, rule="all")
    assert (len(rulings), [m.text for m in gold(after)], after.worst_first("changed")) == (2, [two.text], [0])


@pytest.mark.parametrize("silent", [0, 3], ids=["gold before", "gold only afterwards"])
def test_a_rejected_label_is_not_held_against_another_when_its_annotator_is_excluded(silent):
    disease, symptom = mark("migraine", label="Disease"), mark("migraine", label="Symptom")
    rulings = docket(marks([disease], [disease], [disease, symptom], *[[]] * silent), rule="all").rule(
        1, Verdict.REJECT
    )
    assert [m.label for m in gold(docket(marks([disease], [disease]), rulings))] == ["Disease"]


def test_a_second_pick_takes_the_place_of_the_first():
    answers = marks([mark("Severe chronic migraine")], [mark("migraine")])
    rulings = docket(answers).pick(0, 0, anything)
    rulings += docket(answers, rulings).pick(1, 0, anything)
    after = docket(answers, rulings)
    assert ([m.text for m in gold(after)], after.worst_first()) == (["migraine"], [])


def test_a_second_label_can_be_added_on_the_same_words():
    answers, added = marks([mark("migraine", label="Disease")]), Ruling(0, Verdict.ADD, mark("migraine", label="Sign"))
    assert [m.label for m in gold(docket(answers, [added]))] == ["Disease", "Sign"]


def test_a_tie_cannot_be_accepted_without_picking():
    with pytest.raises(InputError, match="Pick one"):
        docket(marks([mark("migraine", "D1")], [mark("migraine", "D2")])).rule(0, Verdict.ACCEPT)


def test_a_losing_version_can_be_added_beside_the_winner():
    answers = marks([mark("migraine")], [mark("migraine")], [mark("chronic migraine")])
    outcomes = docket(answers).outcomes
    assert [is_among(mark(words), outcomes, None) for words in ("migraine", "chronic migraine")] == [True, False]
    after = docket(answers, [Ruling(0, Verdict.ADD, mark("chronic migraine"))])
    assert [mention.text for mention in gold(after)] == ["migraine", "chronic migraine"]


@pytest.mark.parametrize(("text", "became"), [("A chronic Migraine", ["chronic Migraine"]), ("Any migraine", None)])
def test_an_edit_carries_over_to_a_like_dispute_only_where_its_words_are(text, became):
    first = docket(marks([mark("migraine", "D1")], []))
    [model] = first.rule(0, Verdict.CHANGE, mark("chronic migraine", "D2"))
    other = docket(answers := marks([mark("migraine", "D1", text=text)], [], [], text=text))
    assert other.open_alike(first.outcomes[0].dispute.likeness) == [0]
    rulings = other.rule_alike(0, [model])
    assert ([mention.text for mention in gold(docket(answers, rulings))] or None) == became


def test_disputes_over_other_concepts_are_not_alike():
    one, other = (docket(marks([mark("migraine", concept)], [])).outcomes[0].dispute for concept in ("D1", "D2"))
    assert one.likeness != other.likeness


@pytest.mark.parametrize(
    ("words", "near", "spans"),
    [
        ("GOUT", None, ((0, 4),)),
        ("gout", 20, ((18, 22),)),
        ("gout", 6, ((6, 10),)),
        ("acute   gout", None, ((12, 22),)),
        ("acute ... toe", None, ((12, 17), (27, 30))),
    ],
)
def test_typed_words_are_found_in_the_text(words, near, spans):
    assert locate("Gout, gouty acute\ngout (a) toe", words, near).spans == spans


@pytest.mark.parametrize("words", ["gou", "toe … gout", "…", ".*"])
def test_words_that_the_text_lacks_are_refused(words):
    with pytest.raises(InputError, match="The text has no"):
        locate("Gout of the toe", words)
