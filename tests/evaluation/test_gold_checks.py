"""The gold against itself, and against an earlier release."""

from msgspec.structs import replace

from corpus.documents import Mention
from corpus.locating import locate
from evaluation.consistency import MOST_EXAMPLES, Check
from evaluation.gold_changes import GoldChanges, gold_changes
from tests.builders import linked, listed, marked


def marks(text, *wanted, **more):
    return text, [replace(locate(text, words), **more) for words in wanted]


def findings(*items, vocabulary=None, refused=()):
    check = Check(vocabulary)
    for position, (_, gold) in enumerate(items, 1):
        check.learn(position, gold)
    for position, (text, gold) in enumerate(items, 1):
        check.look(position, text, gold, refused if position == len(items) else ())
    return check.inconsistencies()


def uses(*items, **options):
    return {
        found.words: [(use.mention and use.mention.concepts, [e.position for e in use.examples]) for use in found.uses]
        for found in findings(*items, **options)
    }


def test_a_phrase_that_nobody_marked_elsewhere_is_found_with_its_place():
    [found] = findings(marks("Gout", "Gout"), marks("Acute gout", "gout"), marks("Two GOUTS"))
    assert [(use.items, use.examples[0].span) for use in found.uses] == [(2, (0, 4)), (1, (4, 9))]


def test_words_inside_a_longer_gold_mention_are_accounted_for():
    assert uses(marks("Cancer", "Cancer"), marks("Breast cancer", "Breast cancer")) == {}
    assert uses(("Cancer", listed("cancer")), ("Breast cancer", listed("breast cancer"))) == {}


def test_other_links_are_found_and_other_spellings_of_an_id_are_not(vocabulary):
    items = [marks("MI", "MI", concepts=(concept,)) for concept in ("X:1", "OLD:1", "X:2")]
    assert uses(*items, vocabulary=vocabulary) == {"MI": [(("X:1",), [1, 2]), (("X:2",), [3])]}


def test_negation_and_ordinary_words_like_an_acronym_are_no_inconsistency():
    negated = marks("No AS", "AS", attributes={"Negated": True})
    assert uses(marks("AS", "AS"), negated, marks("As good as new")) == {}
    assert uses(marks("Heart failure", "Heart failure"), marks("Of the heart. Failure followed")) == {}


def test_a_listed_concept_is_covered_by_its_synonym_and_counted_when_outvoted(vocabulary):
    first = ("Heart attack", [linked("heart attack", "X:1")])
    assert uses(first, ("A heart attack", [linked("myocardial infarction", "X:1")]), vocabulary=vocabulary) == {}
    assert uses(first, ("MI", []), refused=listed("heart attacks")) == {"heart attack": [(("X:1",), [1]), (None, [2])]}


def test_all_items_are_counted_and_a_few_kept():
    [found] = findings(marks("Gout", "Gout"), *[marks("Gout and gout")] * 40)
    assert [(use.items, len(use.examples)) for use in found.uses] == [(40, MOST_EXAMPLES), (1, 1)]


def test_changes_are_sorted_into_added_removed_and_changed():
    before = [marked(0, 4, "D1"), marked(5, 9, "D1"), marked(10, 14), marked(20, 24)]
    after = [marked(30, 34), marked(10, 16), marked(5, 9, "D2"), replace(marked(0, 4, "MESH:D1"), votes=3)]
    assert gold_changes(before, after) == GoldChanges(
        [after[0]], [before[3]], [(before[1], after[2]), (before[2], after[1])]
    )


def test_a_listed_concept_is_the_same_in_another_case_and_changed_in_other_words():
    before = [Mention("Gout"), linked("heart attack", "X:1"), Mention("toe")]
    after = [Mention("gout"), linked("MI", "X:1"), Mention("diet")]
    assert gold_changes(before, after) == GoldChanges([after[2]], [before[2]], [(before[1], after[1])])
