from random import Random

import msgspec
import pytest

from annotate.rendering.analyses import ANALYSES
from annotate.rendering.analyses.tuning import sections
from annotate.rendering.writers.html import Links, sections_html
from annotate.rendering.writers.terminal import write_text
from corpus.documents import Mention
from evaluation.material import Output, RunFacts, Tags
from evaluation.scores import Tally
from evaluation.scoring import analysis as scoring
from evaluation.tuning.analysis import measure
from evaluation.tuning.results import Tuning
from tests.builders import linked, listed, vocabulary_of
from tests.scoring import ids, material, scored
from vocabulary.adjustments import Adjuster, Adjustments
from vocabulary.clusters import check_clusters

TYPED = """id,name,synonyms,types
X:1,Gout,podagra,Disease
X:2,Gouty arthritis,podagra|toe gout,Disease
X:3,Toe gout,,Disease
X:4,Weight,,Finding
X:5,Melanoma,,Neoplasm
X:6,Stress,,Injury [other]
X:7,Toxicity,,Disease
"""


@pytest.fixture(scope="module")
def typed(tmp_path_factory):
    return vocabulary_of(tmp_path_factory.mktemp("typed"), TYPED)


def tuned(*arguments, **setting):
    result = measure(material(*arguments, **setting), Tags())
    assert msgspec.json.decode(msgspec.json.encode(result), type=Tuning) == result
    return result


def said(result):
    return " ".join(write_text(sections(result), 300).split())


def test_the_sweep_reads_what_the_run_held_back_and_shows_ties():
    found = Output(ids(1, score=0.9), ids(1, score=0.9) + ids(2, score=0.4) + ids(3, score=0.27))
    result = tuned([scored(ids(1, 2), found)])
    [run] = result.genres[0].runs
    assert [trial.name for trial in run.sweep if trial.is_best] == ["0.3", "0.35", "0.4"]
    assert (run.sweep[0].counts, run.sweep[-1].counts, run.chosen) == (Tally(2, 2, 3, 2), Tally(2), Adjustments(0.3))
    assert "The thresholds 0.3, 0.35 and 0.4 tie for the best F1." in said(result)
    assert "the figures are optimistic" in said(result)


def test_the_ladder_climbs_as_in_the_2009_paper(typed):
    items = [scored(ids(1, 5), ids(1, 4, 5, 6, 7)), scored(ids(1), ids(1)), scored(ids(3), ids(3))]
    [run] = tuned(items, typed, blocks={"": Adjustments(blocked=("X:7",))}).genres[0].runs
    assert {rung.name: rung.counts.found for rung in run.ladder} == {
        "Raw": 7,
        "Adjusted by the approved blocks": 6,
        "Without Findings": 5,
        "The 2 most frequent types": 4,
    }
    assert {rung.counts.gold for rung in run.ladder} == {4}
    assert (run.chosen, run.sweep) == (Adjustments(types=("Disease", "Neoplasm"), blocked=("X:7",)), [])


@pytest.mark.parametrize("seed", range(5))
def test_each_trial_scores_as_a_new_run_with_its_settings_would(typed, seed):
    random = Random(seed)

    def some():
        return [mention for n in random.sample(range(1, 8), 3) for mention in ids(n, score=round(random.random(), 1))]

    pairs = [(some(), some()) for _ in range(12)]
    [run] = tuned([scored(*pair) for pair in pairs], typed).genres[0].runs
    for trial in [*run.sweep, *run.ladder, *run.frequent_types]:
        again = [scored(gold, Adjuster(trial.adjustments, typed).passing(found)) for gold, found in pairs]
        assert scoring.measure(material(again, typed), Tags()).systems[0].scores["concept"].counts == trial.counts


def with_splits():
    noisy = ids(1, score=0.9) + ids(2, score=0.2)
    return [
        scored(ids(1), noisy, split="train", genre="query"),
        scored(ids(1, 2), noisy, split="train", genre="sentence"),
        *(scored(ids(1, 2), noisy, split=split, genre="query") for split in ("dev", "test", "test", "")),
    ]


def test_each_genre_is_tuned_on_its_train_items_alone_and_scored_on_the_rest():
    query, sentence = (result := tuned(with_splits())).genres
    assert [genre.runs[0].chosen.threshold for genre in (query, sentence)] == [0.25, 0]
    assert {one.split: one.runs["A"]["concept"].counts for one in query.held_out} == {
        "dev": Tally(2, 1, 1, 1),
        "test": Tally(4, 2, 2, 2),
    }
    assert "optimistic" not in said(result)


def test_test_is_scored_only_once_frozen_and_with_what_was_frozen():
    hidden = tuned(with_splits(), hides_test=True)
    assert ([one.split for one in hidden.genres[0].held_out], hidden.hidden_items) == (["dev"], 2)
    frozen = tuned(with_splits(), runs=[RunFacts(1, "A", frozen={"query": Adjustments(0.1)}, post_hoc="it was set up")])
    assert frozen.genres[0].held_out[1].runs["A"]["concept"].recall == 1
    assert "The test results of A are post hoc" in said(frozen)


def test_without_train_items_nothing_is_tuned():
    [genre] = tuned([scored(ids(1), ids(1, score=0.9) + ids(2, score=0.2), split="test")]).genres
    assert (genre.runs[0].ladder, genre.held_out[0].runs["A"]["concept"].precision) == ([], 0.5)


def test_blocks_are_proposed_for_what_is_often_wrong_and_change_nothing_by_themselves(typed):
    wrong = [linked("poison", "X:7"), linked("podagra", "X:5"), linked("Melanomas", "X:5")]
    items = [
        scored(ids(1), [*ids(1), linked("toxic", "X:7"), wrong[1], *ids(4)]),
        scored(ids(1), [*ids(1), *wrong[:2]]),
        scored(ids(5), wrong[2:]),
    ]
    [run] = tuned(items, typed).genres[0].runs
    assert [(b.concept, b.words, b.wrong, b.right) for b in run.blocks] == [("X:5", "podagra", 2, 0), ("X:7", "", 2, 0)]
    assert not run.chosen.blocked + run.chosen.blocked_pairs


def test_blocks_are_proposed_for_listed_gold_too(typed):
    items = [scored(listed("podagra attack", "melanoma"), [linked("weight", "X:4"), linked("melanoma", "X:5")])] * 2
    [run] = tuned(items, typed, task="list").genres[0].runs
    assert (run.level, [block.words for block in run.blocks]) == ("exact", ["weight"])


def test_proposed_clusters_share_a_name_and_never_chain(typed):
    items = [scored(ids(1), ids(2)), scored(ids(1), ids(2)), scored(ids(3), ids(2)), scored(ids(5), ids(6))]
    [run] = tuned(items, typed).genres[0].runs
    assert [(one.concepts, one.shared_name, one.items) for one in run.clusters] == [(("X:1", "X:2"), "podagra", 2)]
    check_clusters([one.concepts for one in run.clusters], typed)
    assert tuned(items, typed, clusters=[("X:1", "X:2")]).genres[0].runs[0].clusters == []


def test_a_run_without_links_is_tuned_by_its_spans():
    gold, found = [Mention("A", ((0, 1),), concepts=("X:1",))], [Mention("A", ((0, 1),), score=0.5)]
    [run] = tuned([scored(gold, found)]).genres[0].runs
    assert (run.level, run.ladder[0].f1) == ("mention", 1)


@pytest.mark.parametrize("seed", range(60))
def test_any_small_material_is_scored_tuned_and_written_and_every_figure_opens_items(typed, seed):
    random = Random(seed)

    def some():
        def one():
            spans = random.choice([(), ((0, 1),), ((0, 3),), ((2, 7),)]) if seed % 3 else ()
            concepts = random.choice([(), ("X:1",), ("X:2",), ("X:4|X:6",), ("-1",), ("Y:9",)]) if seed % 4 else ()
            return Mention(
                random.choice(["podagra", "weight", "?"]), spans, "", concepts, score=random.choice([None, 0.4])
            )

        return [one() for _ in range(random.randrange(3))]

    def output():
        return random.choices([some(), Output(some(), trained_on="id"), Output(failure="no"), None], [9, 2, 1, 1])[0]

    def details():
        return (
            {"split": random.choice(["train", "test", "", 3]), "genre": random.choice(["", "a", ["b"]])}
            if seed % 5
            else {}
        )

    items = [
        scored(some(), output(), output(), answers=[some() for _ in range(random.randrange(4))], **details())
        for _ in range(random.randrange(9))
    ]
    runs = [RunFacts(1, "A", learned_mentions=True), RunFacts(2, "B")]
    task, vocabulary = random.choice(["list", "span"]), random.choice([typed, None])
    given = material(
        items, vocabulary, task, runs=runs, hides_test=seed % 2 == 0, clusters=[("X:1", "X:2")] * (seed % 7 == 0)
    )
    for analysis in (ANALYSES["scores"], ANALYSES["tuning"]):
        result = analysis.measure(given, tags := Tags())
        assert analysis.decode(msgspec.json.encode(result)) == result
        opened = []
        links = Links(lambda tag, about, opened=opened: opened.append(tag) or "#", lambda name, extension: "#")
        assert "nan" not in sections_html(analysis.sections(result), links)
        assert [tag for tag in opened if not tags.positions.get(tag)] == []


def test_the_genres_are_pooled_on_test_with_each_item_under_its_own_genres_settings():
    noisy = ids(1, score=0.9) + ids(2, score=0.2)
    result = tuned([*with_splits(), scored(ids(1, 2), noisy, split="holdout", genre="sentence")])
    [test] = result.all_genres
    assert (test.split, test.items, test.runs["A"]["concept"].counts) == ("test", 3, Tally(6, 4, 4, 4))
    for caption in ("3 test items (the genres together)", "2 test items (query)", "1 test item (sentence)"):
        assert f"Scores on {caption}" in said(result)
