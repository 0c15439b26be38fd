"""Failure analysis. The answers and the outputs are constructed, to the examples and the counts of the 2003 paper."""

import pytest
from msgspec.structs import replace

from corpus.documents import Mention
from corpus.locating import locate
from corpus.traces import Fate, Trace, TracedCandidate, TracedPhrase
from evaluation import corpus_statistics
from evaluation.failures import analysis, people
from evaluation.failures.causes import Cause, Resorting
from evaluation.material import Material, Output, RunFacts, Setting, StudyItem, Tags
from evaluation.scores import Scorer
from tests.builders import listed, vocabulary_of

TEXT = "Hereditary breast cancer and MI in a family"
TABLE = """id,name,synonyms,parents
C:1,Cancer,,
C:2,Breast cancer,mammary tumour,C:1
C:3,Hereditary breast cancer,,C:2
C:4,Breast tumour,mammary tumour,
C:5,Myocardial infarction,MI,
C:6,Mitral insufficiency,MI,
C:7,Family,,C:8
C:8,Kindred,,C:7
"""


@pytest.fixture
def table(tmp_path):
    return vocabulary_of(tmp_path, TABLE)


def mark(words, *concepts):
    return replace(locate(TEXT, words), concepts=concepts)


def phrase(words, **fates):
    [span] = locate(TEXT, words).spans
    considered = (TracedCandidate(f"C:{name[1]}", "", (span,), 0.5, {}, fate) for name, fate in fates.items())
    return TracedPhrase(span, span, tuple(considered), None)


def material(items, vocabulary, **setting):
    setting = Setting(runs=[RunFacts(1, "Run 1", "mapper")], **setting)
    return Material(setting, lambda: iter(items), vocabulary, {1: vocabulary})


def failures(vocabulary, gold, found=(), *phrases, **output):
    made = Output(list(found), trace=Trace(phrases) if phrases else None, **output)
    return analysis.measure(material([StudyItem(1, "a", TEXT, gold=gold, outputs={1: made})], vocabulary), Tags()).runs[
        0
    ]


BREAST, CANCER = mark("breast cancer", "C:2"), mark("cancer", "C:1")


@pytest.mark.parametrize("as_listed", [False, True])
@pytest.mark.parametrize(
    ("found", "phrases", "cause"),
    [
        ([CANCER], [phrase("Hereditary breast"), phrase("cancer", c1=Fate.CHOSEN)], Cause.SPLIT_WRONGLY),
        ([CANCER], [phrase("breast cancer", c1=Fate.CHOSEN, c2=Fate.OUTRANKED)], Cause.RANKED_TOO_LOW),
        ([CANCER], [phrase("Hereditary breast cancer", c1=Fate.CHOSEN)], Cause.NOT_MAPPED),
        ([], [phrase("Hereditary breast cancer")], Cause.NOT_MAPPED),
        ([mark("breast cancer", "C:5")], [phrase("breast cancer", c5=Fate.CHOSEN)], Cause.MAPPED_ELSEWHERE),
        ([mark("breast cancer", "C:5")], [], Cause.MAPPED_ELSEWHERE),
        ([mark("breast cancer", "C:4")], [], Cause.CLUSTER_MISSING),
        ([CANCER], [], Cause.UNKNOWN),
    ],
)
def test_each_cause_of_a_miss(table, found, phrases, cause, as_listed):
    [miss] = failures(table, listed("breast cancers") if as_listed else [BREAST], found, *phrases).misses
    assert miss.cause is cause


@pytest.mark.parametrize("gold", [Mention("family history"), mark("a family", "-1"), mark("a family", "Z:9")])
def test_a_concept_that_the_vocabulary_lacks_needs_no_trace(table, gold):
    assert [miss.cause for miss in failures(table, [gold]).misses] == [Cause.NOT_IN_VOCABULARY]


def test_without_a_vocabulary_nothing_is_said_to_be_outside_it():
    assert [miss.cause for miss in failures(None, [Mention("breast cancer")]).misses] == [Cause.UNKNOWN]


def test_a_mention_below_the_threshold_was_ranked_too_low(table):
    assert failures(table, [BREAST], unadjusted=[BREAST]).misses[0].cause is Cause.RANKED_TOO_LOW


def test_a_shared_acronym_makes_no_cluster(table):
    assert failures(table, [mark("MI", "C:5")], [mark("MI", "C:6")]).misses[0].cause is Cause.MAPPED_ELSEWHERE


@pytest.mark.parametrize(
    ("gold", "found", "cause"),
    [
        (BREAST, CANCER, Cause.TOO_GENERAL),
        (mark("Hereditary breast cancer", "C:3"), mark("family", "C:1"), Cause.TOO_GENERAL),
        (BREAST, mark("Hereditary breast cancer", "C:3"), Cause.TOO_SPECIFIC),
        (BREAST, mark("breast cancer", "C:5"), Cause.UNRELATED),
        (BREAST, mark("cancer and MI", "C:5"), Cause.BOUNDARY),
        (BREAST, mark("MI", "C:5"), Cause.SPURIOUS),
        # Each is the other's parent.
        (mark("family", "C:7"), mark("family", "C:8"), Cause.UNRELATED),
    ],
)
def test_each_kind_of_false_positive(table, gold, found, cause):
    assert [group.cause for group in failures(table, [gold], [found]).false_positives] == [cause]


def test_the_right_concept_on_other_words_is_counted_apart(table):
    run = failures(table, [BREAST], [mark("Hereditary breast cancer", "C:2")])
    assert (run.misses, run.false_positives, run.right_but_for_boundaries) == ([], [], 1)


def test_a_persons_word_holds_for_one_item_before_all(table):
    items = [StudyItem(n, str(n), TEXT, gold=[BREAST], outputs={1: Output()}) for n in (1, 2, 3)]
    [before] = analysis.measure(material(items, table), Tags()).runs[0].misses
    words = [Resorting(before.failure, Cause.NOT_MAPPED, "2"), Resorting(before.failure, Cause.SPLIT_WRONGLY)]
    [run] = analysis.measure(material(items, table, resortings=words), tags := Tags()).runs
    assert (before.count, dict(run.missed_causes)) == (3, {Cause.SPLIT_WRONGLY: 2, Cause.NOT_MAPPED: 1})
    assert list(tags.positions[analysis.tag_of(1, Cause.SPLIT_WRONGLY)]) == [1, 3]


def test_hidden_and_failed_items_are_in_no_count(table):
    items = [
        StudyItem(1, "a", TEXT, {"split": "test"}, [BREAST], outputs={1: Output()}),
        StudyItem(2, "b", TEXT, gold=[BREAST], outputs={1: Output(failure="It crashed")}),
    ]
    result = analysis.measure(material(items, table, hides_test=True), Tags())
    assert (result.hidden_items, result.runs[0].items, result.runs[0].misses) == (1, 0, [])


def test_the_counts_of_the_2003_paper(tmp_path):
    """Of 133 unique concepts 73 are in the vocabulary. One of them comes 19 times, which makes 151."""
    names = [f"alpha{n} beta{n}" for n in range(133)]
    rows = [f"K:{n},{name}" for n, name in enumerate(names[:73])] + [f"P:{n},beta{n}" for n in range(133)]
    vocabulary = vocabulary_of(tmp_path, "\n".join(["id,name", *rows]))
    exact, partial = [*range(62), *[0] * 18], [*range(62, 69), *range(73, 126)]
    items, scorer = [], Scorer(vocabulary)
    for position, n in enumerate([*exact, *partial, *range(69, 73), *range(126, 133)], 1):
        found = [Mention(names[n], concepts=(f"K:{n}",))] * (n in exact)
        found += [Mention(f"beta{n}", concepts=(f"P:{n}",))] * (n in partial)
        others = listed(*(f"other{k}" for k in range(3 if position <= 39 else 2)))
        answers = {"a": listed(names[n]), "b": listed(names[n].upper()) + others}
        items.append(
            StudyItem(position, str(position), names[n], {}, listed(names[n]), {}, answers, outputs={1: Output(found)})
        )
    # One exact match is of words that the vocabulary lacks.
    items[-1] = replace(items[-1], outputs={1: Output(listed(names[132]))})
    for item in items:
        scorer.add(item.gold, item.outputs[1].mentions, None)
    assert people.measure(material(items, vocabulary), Tags()).concepts == people.ConceptCounts(492, 151, 133, 73)
    [run] = analysis.measure(material(items, vocabulary), Tags()).runs
    assert dict(run.matches) == {"exact": 81, "partial": 60, "none": 10}
    assert (run.in_vocabulary["partial"], run.in_vocabulary["none"]) == (7, 4)
    assert (run.partial_causes[Cause.NOT_IN_VOCABULARY], run.missed_causes[Cause.NOT_IN_VOCABULARY]) == (53, 6)
    counts = scorer.scores()["exact"].counts
    assert (counts.gold_matched, counts.found - counts.found_matched) == (81, sum(run.false_positive_causes.values()))


def study_of(*items):
    made = [
        StudyItem(n, str(n), text, cleaned={str(who): listed(*phrases) for who, phrases in enumerate(answers, 1)})
        for n, (text, answers) in enumerate(items, 1)
    ]
    return people.measure(material(made, None), Tags())


def test_the_ways_in_which_the_papers_long_phrase_was_split():
    whole, part = "lower-extremity peripheral arterial disease", "peripheral arterial disease"
    answers = [[whole, "statin"], ["lower extremity", part], ["lower extremity", part], [part]]
    answers += [[part, "lower-extremity arterial disease"], ["peripheral vascular disease"]]
    [split] = study_of((f"Statin use and leg functioning in patients with and without {whole}.", answers)).splits
    assert (split.phrase, dict(split.ways)) == (
        whole,
        {
            part: 4,
            "lower extremity": 2,
            whole: 1,
            "lower-extremity arterial disease": 1,
            "peripheral vascular disease": 1,
        },
    )


def test_a_long_phrase_that_everyone_took_whole_is_not_split():
    result = study_of(("Chronic kidney disease", [["chronic kidney disease"], ["Chronic Kidney Diseases"]]))
    assert (result.long_phrases, result.split_phrases) == (1, 0)


def test_who_includes_a_general_term_and_how_consistently():
    sixth = ["migraine treatment", "medical treatment", "gout", "acne"]
    result = study_of(*((f"Treatments of {words}", [["treatment"], ["pain"], [words]]) for words in sixth))
    assert [terms["treatment"] for terms in result.habits.values()] == [people.Habit(4, n) for n in (4, 0, 2)]


def test_a_hierarchy_is_the_vocabularys_even_where_no_false_positive_has_a_parent(table, tmp_path_factory):
    assert failures(table, [BREAST], [mark("MI", "C:5")]).has_hierarchy
    flat = vocabulary_of(tmp_path_factory.mktemp("flat"), "id,name\nC:5,MI\n")
    assert not failures(flat, [BREAST], [mark("MI", "C:5")]).has_hierarchy


def test_distinct_concepts_are_counted_as_in_the_corpus_statistics(table):
    gold = [mark("MI", "Z:1"), mark("family", "Z:1"), BREAST]
    given = material([StudyItem(1, "a", TEXT, gold=gold)], table)
    assert corpus_statistics.measure(given, Tags()).whole.distinct_concepts == 2
    assert people.measure(given, Tags()).concepts == people.ConceptCounts(0, 2, 2, 1)
