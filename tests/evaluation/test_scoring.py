from random import Random

import msgspec
import pytest
from nervaluate import Evaluator

from annotate.rendering.analyses.scores import sections
from annotate.rendering.writers.terminal import write_text
from evaluation.material import Output, RunFacts, Tags
from evaluation.scores import Scorer, Tally
from evaluation.scoring import analysis, ceiling
from evaluation.scoring.analysis import measure
from evaluation.scoring.results import Scoring
from tests.builders import listed, marked
from tests.scoring import LABELS, for_nervaluate, ids, material, random_marks, scored


def result_of(*arguments, tags=None, **setting):
    result = measure(material(*arguments, **setting), tags or Tags())
    assert msgspec.json.decode(msgspec.json.encode(result), type=Scoring) == result
    return result


def said(result):
    return " ".join(write_text(sections(result), 300).split())


def test_81_exact_60_partial_and_10_missed_of_151_as_in_the_2003_paper():
    pairs = (
        [("migraine {}", "Migraines {}")] * 81
        + [("{} ganglia neurons", "{} ganglia")] * 60
        + [("{} aura", "{} x")] * 10
    )
    concepts = [(gold.format(n), found.format(n)) for n, (gold, found) in enumerate(pairs)]
    items = [scored(*(listed(*side) for side in zip(*concepts[title::60], strict=True))) for title in range(60)]
    result = result_of(items, task="list")
    [run] = result.systems
    assert (run.scores["exact"].recall, run.scores["partial"].recall) == (81 / 151, 141 / 151)
    assert "Of the 151 gold concepts, A matched 81 exactly and 60 partly, and missed 10." in said(result)


@pytest.mark.parametrize(
    ("precision", "recall", "f1"), [(50, 77, 61), (57, 73, 64), (77, 72, 74), (80, 74, 77), (75, 78, 76)]
)
def test_f1_is_the_f_of_the_2009_papers_tables(precision, recall, f1):
    assert round(100 * Tally(100, recall, 100, precision).f1) == f1


@pytest.mark.parametrize("seed", range(25))
def test_span_scores_are_nervaluates(seed):
    random = Random(seed)
    gold, found = ([random_marks(random) for _ in range(30)] for _ in range(2))
    # nervaluate pairs greedily. With found marks of one character, no other pairing is better.
    points = [[marked(start, start + 1) for start in random.sample(range(24), 4)] for _ in gold]
    points = [[msgspec.structs.replace(mention, label="Disease") for mention in marks] for marks in points]

    def both(system):
        scorer = Scorer(None)
        for pair in zip(gold, system, strict=True):
            scorer.add(*pair, None)
        sides = ([for_nervaluate(marks) for marks in side] for side in (gold, system))
        return scorer.scores(), Evaluator(*sides, LABELS, loader="dict").evaluate()["overall"]

    ours, theirs = both(
        [random.choice([wanted, other, wanted[::2]]) for wanted, other in zip(gold, found, strict=True)]
    )
    for level, scheme in (("mention", "exact"), ("label", "strict")):
        expected = theirs[scheme].precision, theirs[scheme].recall, theirs[scheme].f1
        assert (ours[level].precision, ours[level].recall, ours[level].f1) == pytest.approx(expected)
    assert ours["overlap"].counts.gold_matched >= theirs["partial"].correct + theirs["partial"].partial
    ours, theirs = both(points)
    assert ours["overlap"].counts.gold_matched == theirs["partial"].correct + theirs["partial"].partial


def test_runs_are_compared_on_the_items_that_all_of_them_answered():
    items = [
        scored(ids(1), ids(1), ids(2)),
        scored(ids(1), ids(1), Output(failure="timed out")),
        scored(ids(3), None, ids(3)),
        scored([], ids(4), []),
    ]
    result = result_of(items, tags=(tags := Tags()))
    assert [run.scores["concept"].counts for run in result.systems] == [Tally(1, 1, 2, 1), Tally(1, 0, 1, 0)]
    assert [(run.later_items, run.failed_items) for run in result.systems] == [(1, 0), (0, 1)]
    opened = ("scored", "run-2-failed", "run-1-later", "run-1-concept-spurious", "run-2-concept-missed")
    assert [list(tags.positions[tag]) for tag in opened] == [[1, 4], [2], [3], [4], [1]]
    assert [(one.first, one.second, one.f1.value) for one in result.differences] == [("A", "B", -2 / 3)]


def test_a_run_without_any_answer_does_not_empty_the_others_scores():
    result = result_of([scored(ids(1), ids(1))], runs=[RunFacts(1, "A"), RunFacts(2, "B")])
    assert (result.items, result.unscored_runs) == (1, {"B": "is older than every item"})


def test_runs_with_no_item_in_common_have_no_figures():
    result = result_of([scored(ids(1), ids(1), None), scored(ids(1), None, ids(1))])
    assert (result.items, result.systems[0].scores["concept"].f1, result.differences[0].p) == (0, None, None)
    assert "No item can be scored." in said(result)


def test_many_runs_are_each_compared_with_the_first():
    result = result_of([scored(ids(1), *[ids(1)] * 7)] * 2)
    assert [(one.first, one.second) for one in result.differences] == [("A", other) for other in "BCDEFG"]


def test_scores_are_given_with_and_without_clusters(vocabulary):
    result = result_of([scored(ids(1, 5), ids(2, 1)), scored(ids(1), ids(2))], vocabulary, clusters=[("X:1", "X:2")])
    [run] = result.systems
    assert (run.scores["concept"].counts, run.without_clusters["concept"].counts) == (
        Tally(3, 2, 2, 2),
        Tally(3, 1, 3, 1),
    )
    assert "With and without the 1 cluster" in said(result)


def test_scores_are_broken_down_by_split_group_genre_and_type(vocabulary):
    items = [
        scored(ids(1, 6), ids(1), split="Testing", genre="query", group="b"),
        scored(ids(5), ids(5, 7), split="train", genre="query"),
        scored(ids(77), ids(6), split="train", genre="sentence", group="b"),
    ]
    result = result_of(items, vocabulary)
    found = {
        by: {part.name: part.runs["A"]["concept"].counts for part in parts.parts} for by, parts in result.by.items()
    }
    assert found == {
        "split": {"train": Tally(2, 1, 3, 1), "test": Tally(2, 1, 1, 1)},
        "group": {"b": Tally(3, 1, 2, 1), "": Tally(1, 1, 2, 1)},
        "genre": {"query": Tally(3, 2, 3, 2), "sentence": Tally(1, 0, 1, 0)},
        "type": {"Disease": Tally(2, 2, 2, 2), "Drug": Tally(1, 0, 1, 0), "Anatomy": Tally(0, 0, 1, 0), "": Tally(1)},
    }


def test_listed_concepts_take_the_type_of_the_concept_that_they_name(vocabulary):
    result = result_of([scored(listed("heart attack", "aspirin", "pilot"), ids(1))], vocabulary, task="list")
    assert {part.name: part.runs["A"]["exact"].recall for part in result.by["type"].parts} == {
        "Disease": 1,
        "Drug": 0,
        "": 0,
    }


def test_only_the_largest_groups_are_shown(monkeypatch):
    monkeypatch.setattr(analysis, "MOST_PARTS", 1)
    groups = result_of([scored(ids(1), ids(1), group=group) for group in "abcb"]).by["group"]
    assert ([part.name for part in groups.parts], groups.left_out) == (["b"], 2)


def test_sentences_of_one_document_are_resampled_together():
    def interval(source):
        items = [scored(ids(1), ids(1 + n // 20 % 2), source=source(n)) for n in range(200)]
        return result_of(items).systems[0].scores["concept"].intervals["recall"]

    together, apart = interval(lambda n: f"PMID{n // 20}"), interval(lambda n: "")
    assert (together.n, apart.n) == (10, 200)
    assert together.high - together.low > 4 * (apart.high - apart.low)


def test_an_item_without_answers_is_weakly_matched_by_its_gold():
    items = [scored(listed("a"), listed("a", "b"), answers=[listed("b")]), scored(listed("c"), listed("c", "d"))]
    assert result_of(items, task="list").systems[0].scores["exact"].weak_precision == 3 / 4


def test_hidden_test_items_are_in_no_figure_and_no_tag():
    items = [scored(ids(1), ids(1), split="train"), scored(ids(2), ids(3), answers=[ids(2), ids(2)], split="test")]
    result = result_of(items, tags=(tags := Tags()), hides_test=True)
    assert (result.items, result.hidden_items, result.systems[0].later_items, result.ceiling) == (1, 1, 0, None)
    assert {position for tagged in tags.positions.values() for position in tagged} == {1}


def test_people_and_runs_are_scored_against_the_consensus_of_the_others():
    answers = [listed("gout", "diet"), listed("gout", "diet"), listed("gout", "men")]
    items = [scored(listed("adjudicated"), listed("gout", "men"), answers=answers), scored([], [], answers=answers[:1])]
    found = result_of(items, task="list").ceiling
    own = {judge.name: judge.scores["exact"].counts for judge in found.annotators}
    assert own == {"a": Tally(1, 1, 2, 1), "b": Tally(1, 1, 2, 1), "c": Tally(2, 1, 2, 1)}
    assert (found.everyone.scores["exact"].counts, found.everyone.runs["A"]["exact"].counts) == (Tally(4, 3, 6, 3),) * 2
    assert found.eligible_items == found.everyone.items == 1


def test_the_ceiling_uses_answers_from_before_feedback_and_never_asks_for_too_many_votes():
    item = scored(listed("a"), [], answers=[listed("a"), listed("a")])
    item["independent"] = {"a": listed("a"), "b": listed("b")}
    assert result_of([item], task="list", rule="2").ceiling.everyone.scores["exact"].counts == Tally(2, 0, 2, 0)


def test_an_annotator_who_does_not_link_is_in_no_figure_for_concepts():
    with_link = [marked(0, 1, "X:1")]
    found = result_of([scored(with_link, with_link, answers=[with_link, with_link, [marked(0, 1)]])]).ceiling
    assert [judge.scores["concept"].f1 for judge in found.annotators] == [1, 1, None]
    assert [found.everyone.runs["A"][level].counts.gold for level in ("concept", "mention")] == [2, 3]


def test_the_ceiling_of_a_large_study_says_that_it_is_of_a_sample(monkeypatch):
    monkeypatch.setattr(ceiling, "_MOST_ANSWERS_COUNTED", 6)
    result = result_of([scored(ids(1), ids(1), answers=[ids(1), ids(1)])] * 10)
    assert "a seeded sample of 3 of the 10 items" in said(result)


@pytest.mark.parametrize(
    ("sizes", "rule", "reference", "warns"),
    [
        ([2], "half", "the other’s answer.", False),
        ([3], "half", "only what all the others gave.", True),
        ([3], "any", "what any annotator gave among the rest.", False),
        ([4], "half", "what at least half of the annotators gave among the rest.", False),
        ([4], "5", "only what all the others gave.", True),
        ([2, 3, 3], "half", "the other’s answer (1 item), or only what all the others gave (2 items).", True),
    ],
)
def test_the_ceiling_says_what_its_reference_really_is(sizes, rule, reference, warns):
    text = said(result_of([scored(ids(1), ids(1), answers=[ids(1)] * size) for size in sizes], rule=rule))
    assert f"the reference is {reference}" in text
    assert ("can fall below pairwise agreement" in text) == warns


def test_answers_without_spans_or_ids_give_no_ceiling_for_marked_gold():
    gold = [marked(0, 1, "X:1")]
    text = said(result_of([scored(gold, gold, answers=[listed("gout")] * 2)]))
    assert "so there is no ceiling" in text
    assert "annotators reach" not in text


def test_figures_that_pool_splits_say_so_beside_the_lead_and_the_p_values():
    items = [scored(ids(1), ids(1), ids(2), split=split) for split in ("train", "train", "test")]
    assert said(result_of(items)).count("pool the items of several splits (2 train, 1 test)") == 2
    assert "several splits" not in said(result_of(items, hides_test=True))
    assert "At the concept level, of the 3 gold concepts, A matched 3" in said(result_of(items))


def test_listed_gold_has_no_table_row_for_the_few_concepts_with_ids():
    result = result_of([scored(ids(1) + listed("sore toe"), ids(1))], task="list")
    assert result.systems[0].scores["concept"].recall == 1
    assert "Concept" not in said(result)
