"""Precision and recall: counts first, then ratios, pooled and as means over items."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from msgspec import Struct

from corpus.documents import Mention
from corpus.identifiers import linked_ids
from evaluation.agreement import fields_given
from evaluation.intervals import Estimate, mean_ratio
from evaluation.matching import most_pairs, overlapping
from evaluation.phrase_matching import Judged, Match, judge_phrases
from evaluation.sameness import standard_ids
from vocabulary.lookup import Vocabulary

# Each level, and the field that both the gold and the system must give for it to mean anything.
LEVELS = {
    "mention": "spans",
    "overlap": "spans",
    "label": "label",
    "attributes": "attributes",
    "concept": "concepts",
    "exact": None,
    "partial": None,
}
RATIOS = ("recall", "precision", "weak_precision")


class Tally(Struct, frozen=True, gc=False):
    """Partial matches are not one to one, so each side keeps its own count of matches."""

    gold: int = 0
    gold_matched: int = 0
    found: int = 0
    found_matched: int = 0
    # Matched by the gold or by any annotator's answer. None without answers.
    found_weakly_matched: int | None = None

    @property
    def recall(self) -> float | None:
        return self.gold_matched / self.gold if self.gold else None

    @property
    def precision(self) -> float | None:
        return self.found_matched / self.found if self.found else None

    @property
    def weak_precision(self) -> float | None:
        return self.found_weakly_matched / self.found if self.found and self.found_weakly_matched is not None else None

    @property
    def f1(self) -> float | None:
        if self.precision and self.recall:
            return 2 * self.precision * self.recall / (self.precision + self.recall)
        return 0.0 if self.gold or self.found else None


class ItemScore(Struct, frozen=True):
    tallies: dict[str, Tally]
    gold: list[Judged]
    found: list[Judged]


class Score(Struct, frozen=True):
    """One level's pooled ratios, the counts behind them, and the means over items."""

    precision: float | None = None
    recall: float | None = None
    f1: float | None = None
    weak_precision: float | None = None
    counts: Tally = Tally()
    mean: dict[str, Estimate] = {}
    # Why the level has no figures.
    undefined: str | None = None


class Scorer:
    """Scores one system, item by item."""

    def __init__(self, vocabulary: Vocabulary | None) -> None:
        self._vocabulary = vocabulary
        self._tallies: dict[str, list[Tally]] = {level: [] for level in LEVELS}
        self._given: dict[str, set[str]] = {"gold": set(), "system": set()}
        self.items = 0

    def add(self, gold: Sequence[Mention], system: Sequence[Mention], answers: Sequence[Mention] | None) -> ItemScore:
        """`answers` is every included annotator's cleaned mentions, for weak precision."""
        sides = (gold, system, answers or ())
        spans = [{mention.spans for mention in side if mention.spans} for side in sides]
        labelled = [{(m.spans, m.label.casefold()) for m in side if m.spans} for side in sides]
        qualified = [
            {(m.spans, name, str(v)) for m in side if m.spans for name, v in m.attributes.items()} for side in sides
        ]
        given_ids = [[concept for mention in side for concept in linked_ids(mention)] for side in sides]
        ids = standard_ids([concept for side in given_ids for concept in side], self._vocabulary)
        concepts = [{ids[concept] for concept in side} for side in given_ids]
        wanted, found = judge_phrases(gold, system, answers, self._vocabulary)
        weak = answers is not None
        tallies = {
            "mention": _one_to_one(spans, lambda a, b: len(a & b), weak=weak),
            "overlap": _one_to_one(spans, lambda a, b: len(most_pairs(overlapping(list(a), list(b)))), weak=weak),
            "label": _one_to_one(labelled, lambda a, b: len(a & b), weak=weak),
            "attributes": _one_to_one(qualified, lambda a, b: len(a & b), weak=weak),
            "concept": _one_to_one(concepts, lambda a, b: len(a & b), weak=weak),
            "exact": _of_phrases(wanted, found, {Match.EXACT}, weak=weak),
            "partial": _of_phrases(wanted, found, {Match.EXACT, Match.PARTIAL}, weak=weak),
        }
        for level, tally in tallies.items():
            self._tallies[level].append(tally)
        self._given["gold"] |= fields_given(gold)
        self._given["system"] |= fields_given(system)
        self.items += 1
        return ItemScore(tallies, wanted, found)

    def scores(self) -> dict[str, Score]:
        return {level: self._score(level) for level in LEVELS}

    def _score(self, level: str) -> Score:
        for side, given in self._given.items():
            if LEVELS[level] and given and LEVELS[level] not in given:
                return Score(undefined=f"The {side} has no {LEVELS[level]}.")
        tallies = self._tallies[level]
        total = _sum(tallies)
        if not total.gold and not total.found:
            return Score(undefined="Neither the gold nor the system has anything to compare.")
        means = {
            ratio: mean_ratio([value for tally in tallies if (value := getattr(tally, ratio)) is not None])
            for ratio in RATIOS
        }
        return Score(total.precision, total.recall, total.f1, total.weak_precision, total, means)


def _sum(tallies: Sequence[Tally]) -> Tally:
    weak = [tally.found_weakly_matched for tally in tallies if tally.found_weakly_matched is not None]
    return Tally(
        sum(tally.gold for tally in tallies),
        sum(tally.gold_matched for tally in tallies),
        sum(tally.found for tally in tallies),
        sum(tally.found_matched for tally in tallies),
        sum(weak) if weak else None,
    )


def _one_to_one(sides: Iterable[set[Any]], matches: Callable[[set[Any], set[Any]], int], *, weak: bool) -> Tally:
    gold, system, answers = sides
    hits = matches(gold, system)
    return Tally(len(gold), hits, len(system), hits, matches(gold | answers, system) if weak else None)


def _of_phrases(gold: list[Judged], found: list[Judged], enough: set[Match], *, weak: bool) -> Tally:
    return Tally(
        len(gold),
        sum(concept.match in enough for concept in gold),
        len(found),
        sum(concept.match in enough for concept in found),
        sum(concept.weak_match in enough for concept in found) if weak else None,
    )
