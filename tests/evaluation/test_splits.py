import pytest

from evaluation.material import Material, Output, RunFacts, Setting, StudyItem
from evaluation.splits import on_equal_terms, standard_split
from tests.builders import listed

RUNS = [RunFacts(1, "first"), RunFacts(2, "second")]


@pytest.mark.parametrize(("hides", "shown"), [(True, [1, 2, 5]), (False, [1, 2, 3, 4, 5])])
def test_output_on_test_items_is_withheld_until_the_settings_are_frozen(hides, shown):
    items = [
        StudyItem(position, str(position), "Gout", {"split": split}, listed("gout"), outputs={1: Output()})
        for position, split in enumerate(["train", "dev", "test", " Testing", ""], 1)
    ]
    material = on_equal_terms(Material(Setting(runs=RUNS, hides_test=hides), items.__iter__, None, {}))
    assert [item.position for item in material.items() if item.outputs] == shown
    assert all(item.gold for item in material.items())


def test_every_run_gets_the_same_clusters_and_they_never_chain(vocabulary):
    release, own = vocabulary.with_clusters([("X:1", "X:2")]), vocabulary.with_clusters([("X:5", "X:6")])
    setting = Setting(runs=RUNS, clusters=[("X:2", "X:9"), ("X:3", "X:4")])
    material = on_equal_terms(on_equal_terms(Material(setting, [].__iter__, release, {1: own, 2: None})))
    for used in material.run_vocabularies.values():
        assert [used.counted_as(f"X:{n}") for n in (2, 4, 6, 9)] == ["X:1", "X:3", "X:6", "X:9"]
    assert vocabulary.clusters == {}


@pytest.mark.parametrize("name", ["holdout", "Hold-out", "held-out", "held_out", "held out", "eval", "Evaluation"])
def test_other_names_of_the_test_split(name):
    assert standard_split(name) == "test"
