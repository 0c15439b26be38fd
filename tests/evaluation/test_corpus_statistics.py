from statistics import stdev

import pytest

from evaluation.corpus_statistics import measure
from evaluation.material import Material, Setting, StudyItem, Tags
from tests.builders import linked, listed, vocabulary_of


def test_each_split_is_counted_and_names_of_one_concept_are_one(tmp_path):
    items = [
        StudyItem(1, "a.1", "Heart attack, then MI", {"split": "test", "source": "a"}, listed("heart attack", "MI")),
        StudyItem(2, "a.2", "No\u00a0disease", {"split": "test", "source": "a"}),
        StudyItem(5, "b", "Infarct in gout", {"split": "train"}, [linked("Infarct", "X:91"), *listed("gout")]),
    ]
    result = measure(Material(Setting(), lambda: iter(items), vocabulary_of(tmp_path), {}), tags := Tags())
    counts = [(p.name, p.items, p.source_documents, p.tokens, p.mentions, p.distinct_concepts) for p in result.sets]
    assert counts == [("train", 1, 1, 3, 2, 2), ("test", 2, 1, 6, 2, 1)]
    assert (result.whole.distinct_concepts, result.whole.items_with_gold) == (2, 2)
    assert result.whole.tokens_deviation == pytest.approx(stdev([4, 2, 3]))
    assert result.sets[0].tokens_deviation is None
    assert result.items_by_concepts == [1, 1, 1, 0, 0, 0, 0]
    assert list(tags.positions["gold in all"]) == [1, 5]
