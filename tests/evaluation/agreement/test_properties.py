"""Seeded random answers, against NLTK and against each definition written out plainly."""

import re
from itertools import combinations
from random import Random

import numpy as np
import pytest
from nltk.metrics import AnnotationTask, masi_distance

from benchmarks.agreement import coverage
from corpus.documents import Document, Mention
from evaluation.agreement import masi, measure_agreement, pairs, panels
from evaluation.intervals import from_left_out
from evaluation.matching import most_pairs, overlapping
from tests.panels import measures_of, simulated

seeds = pytest.mark.parametrize("seed", range(6))


def tangled(seed, annotators="abc", absent=0.0):
    """Nested, crossing and broken marks, which begin and end anywhere in a word."""
    random = Random(seed)

    def mention(length):
        edges = sorted(random.sample(range(length + 1), random.choice([2, 2, 4])))
        concepts = tuple(random.sample(["X:1", "X:2", "X:3", "X:4"], random.randint(1, 2)))
        return Mention("x", tuple(zip(edges[::2], edges[1::2], strict=True)), random.choice("PQ"), concepts)

    for number in range(14):
        text = " ".join(random.choices(["a", "gout", "(", "in", "sailors"], k=12))
        answering = [name for name in annotators if random.random() >= absent]
        answers = {name: [mention(len(text)) for _ in range(random.randint(0, 3))] for name in answering}
        yield Document(f"{number:02}", text, {}, answers)


def ratings(documents, level):
    for document in documents:
        for name, answer in document.annotations.items():
            if level == "concept":
                yield name, document.id, frozenset(concept for mention in answer for concept in mention.concepts)
                continue
            words = [word.span() for word in re.finditer(r"\w+", document.text)]
            covered = [[w for w in words if any(w[0] < end and start < w[1] for start, end in m.spans)] for m in answer]
            for word in words:
                on_it = [(mention, own[0]) for mention, own in zip(answer, covered, strict=True) if word in own]
                category = {
                    "overlap": bool(on_it),
                    "span": (bool(on_it), any(first == word for _, first in on_it)),
                    "label": frozenset(mention.label for mention, _ in on_it),
                    "linked": frozenset(concept for mention, _ in on_it for concept in mention.concepts),
                }
                yield name, (document.id, word), category[level]


def nltk_masi(documents):
    return AnnotationTask(ratings(documents, "concept"), lambda a, b: masi_distance(a, b) if a or b else 0).alpha()


@seeds
def test_kappas_are_nltks(seed):
    documents = list(tangled(seed))
    levels = measure_agreement(documents, None)
    for level in ("span", "overlap", "label", "linked", "concept"):
        task, found = AnnotationTask(ratings(documents, level)), levels[level]
        assert (found.cohen_kappa.value, found.fleiss_kappa.value) == pytest.approx((task.kappa(), task.pi()), abs=1e-9)
        theirs = [task.kappa_pairwise(*pair.annotators) for pair in found.pairs]
        assert [pair.cohen_kappa.value for pair in found.pairs] == pytest.approx(theirs, abs=1e-9)


@seeds
def test_alphas_are_nltks_with_answers_missing(seed):
    documents = list(tangled(seed, "abcde", absent=0.4))
    levels = measure_agreement(documents, None)
    for level in ("span", "overlap", "label", "linked", "concept"):
        theirs = AnnotationTask(ratings(documents, level)).alpha()
        assert levels[level].alpha_nominal.value == pytest.approx(theirs, abs=1e-9)
    assert levels["concept"].alpha_masi.value == pytest.approx(nltk_masi(documents), abs=1e-9)


def test_a_sample_of_partners_gives_nearly_the_same_alpha(monkeypatch):
    documents = list(simulated(3000, 1))
    exact = measure_agreement(documents, None)["concept"].alpha_masi.value
    monkeypatch.setattr(masi, "MOST_MEETINGS", 500_000)
    assert 0 < abs(measure_agreement(documents, None)["concept"].alpha_masi.value - exact) < 0.002


@seeds
def test_overlaps_are_the_most_that_each_item_allows(seed):
    documents = list(tangled(seed, "abcd", absent=0.2))
    for pair in measure_agreement(documents, None)["overlap"].pairs:
        shared = [d.annotations for d in documents if d.annotations.keys() >= set(pair.annotators)]
        spans = [[[m.spans for m in answers[name]] for name in pair.annotators] for answers in shared]
        assert (pair.items, pair.matches) == (len(shared), sum(len(most_pairs(overlapping(*two))) for two in spans))


@seeds
def test_for_two_annotators_all_way_is_their_f1(seed):
    for found in measure_agreement(simulated(30, seed, annotators=2, error=0.3), None).values():
        assert found.all_way.value == found.pairwise_f1.value


def sections_of(documents, name):
    """The annotator's units and gaps, as (start, end, is a unit), on the texts laid end to end."""
    units, length = [], 0
    for document in documents:
        for start, end in sorted((length + s, length + e) for m in document.annotations[name] for s, e in m.spans):
            if units and start < units[-1][1]:
                units[-1][1] = max(end, units[-1][1])
            else:
                units.append([start, end])
        length += len(document.text)
    edges = [0, *(edge for unit in units for edge in unit), length]
    return [(edges[n], edges[n + 1], n % 2 == 1) for n in range(len(edges) - 1)]


@seeds
def test_unitizing_follows_its_definition(seed):
    documents = list(tangled(seed))
    lines, length = [sections_of(documents, name) for name in "abc"], sum(len(d.text) for d in documents)

    def difference(g, h):
        if g[2] and h[2]:
            return ((g[0] - h[0]) ** 2 + (g[1] - h[1]) ** 2) * (g[0] < h[1] and h[0] < g[1])
        unit, gap = (g, h) if g[2] else (h, g)
        return (unit[1] - unit[0]) ** 2 * (unit[2] and gap[0] <= unit[0] and unit[1] <= gap[1])

    observed = sum(2 * difference(g, h) for a, b in combinations(lines, 2) for g in a for h in b) / (3 * 2 * length**2)
    units, gaps = ([end - start for line in lines for start, end, v in line if v == kind] for kind in (True, False))
    chance = sum(
        (len(units) - 1) / 3 * (2 * n**3 - 3 * n**2 + n) + n**2 * sum(gap - n + 1 for gap in gaps if gap >= n)
        for n in units
    )
    expected = 2 / length * chance / (3 * length * (3 * length - 1) - sum(n * (n - 1) for n in units))
    assert measure_agreement(documents, None)["overlap"].alpha_unitizing.value == pytest.approx(1 - observed / expected)


@pytest.mark.parametrize("level", ["linked", "overlap", "concept"])
def test_what_is_resampled_is_each_figure_without_each_document(monkeypatch, level):
    documents = list(tangled(1))
    figures = measures_of(measure_agreement(documents, None)[level])
    without = [measures_of(measure_agreement(documents[:n] + documents[n + 1 :], None)[level]) for n in range(14)]
    given = {}

    def recording(value, left_out, *lowest, **limits):
        given[round(float(value), 12)] = left_out
        return from_left_out(value, left_out, *lowest, **limits)

    for module in (pairs, panels):
        monkeypatch.setattr(module, "from_left_out", recording)
    measure_agreement(documents, None)
    for name, figure in figures.items():
        if figure.value is not None:
            afresh = np.array([one[name].value for one in without])
            if name == "alpha_unitizing":
                # Its gaps run across documents, so it is close and not exact.
                assert np.corrcoef(given[figure.value], afresh)[0, 1] > 0.95
            else:
                assert given[figure.value] == pytest.approx(afresh, abs=1e-9), name


def test_the_intervals_cover_about_95_times_in_100():
    covered = coverage(20, studies=150, population=3000)
    assert len(covered) == 8
    assert {name: share for name, share in covered.items() if not 0.9 <= share <= 0.99} == {}
