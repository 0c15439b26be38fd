"""Precision and recall: counts first, then ratios, pooled and as means over items."""

from collections.abc import Callable, Collection, Sequence
from typing import Any

from msgspec import Struct
from msgspec.structs import astuple, replace

from corpus.documents import Mention
from corpus.identifiers import linked_ids
from evaluation.agreement import fields_given
from evaluation.intervals import Estimate, mean_ratio
from evaluation.matching import most_pairs, overlapping
from evaluation.phrase_matching import Judged, Match, judge_phrases
from evaluation.sameness import concepts_named, standard_ids
from evaluation.scoring.ledger import FOUND, FOUND_MATCHED, GOLD, GOLD_MATCHED, WEAKLY_MATCHED, Counts, Ledger, Sample
from evaluation.scoring.resampling import ratio_intervals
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
_ENOUGH = {"exact": {Match.EXACT}, "partial": {Match.EXACT, Match.PARTIAL}}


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
    # Of the pooled ratios. Each `n` counts the source documents that were resampled.
    intervals: dict[str, Estimate] = {}


class Scorer:
    """Scores one system, item by item."""

    def __init__(self, vocabulary: Vocabulary | None, levels: Collection[str] = LEVELS) -> None:
        self._vocabulary, self._levels = vocabulary, levels
        self._ledger = Ledger()
        self._given: dict[str, set[str]] = {"gold": set(), "system": set()}
        self._needed = {field for level in levels if (field := LEVELS[level])}
        self.items = 0

    def add(
        self,
        gold: Sequence[Mention],
        system: Sequence[Mention],
        answers: Sequence[Mention] | None,
        row: int | None = None,
    ) -> ItemScore:
        """`answers` is every included annotator's cleaned mentions, for weak precision. `row` is from a `Roster`."""
        score = score_item(gold, system, answers, self._vocabulary, self._levels)
        for level, tally in score.tallies.items():
            self._ledger.add(level, self.items if row is None else row, *astuple(tally))
        for given, mentions in zip(self._given.values(), (gold, system), strict=True):
            if mentions and not self._needed <= given:
                given |= fields_given(mentions)
        self.items += 1
        return score

    def scores(self, sample: Sample | None = None) -> dict[str, Score]:
        """Without a sample, of all the items, each as a document of its own."""
        sample = sample or Sample.of_separate_items(self.items)
        return {level: self.score(level, sample, with_means=True) for level in self._levels}

    def score(self, level: str, sample: Sample, *, with_means: bool = False) -> Score:
        if reason := self.why_undefined(level):
            return Score(undefined=reason)
        counts = self.counts(level, sample)
        score = pooled(counts)
        return replace(score, mean=_means(counts)) if with_means and not score.undefined else score

    def counts(self, level: str, sample: Sample) -> Counts:
        return self._ledger.counts(level, sample)

    def why_undefined(self, level: str) -> str | None:
        for side, given in self._given.items():
            if LEVELS[level] and given and LEVELS[level] not in given:
                return f"The {side} has no {LEVELS[level]}."
        return None


def tally_of(values: Sequence[int]) -> Tally:
    """From a row of `Counts`, or a sum of rows."""
    gold, recalled, found, right, weak = values
    return Tally(gold, recalled, found, right, None if weak < 0 else weak)


def pooled(counts: Counts) -> Score:
    if not len(counts.values):
        return Score(undefined="Neither the gold nor the system has anything to compare.")
    total = tally_of(counts.values.sum(axis=0).tolist())
    ratios = (total.precision, total.recall, total.f1, total.weak_precision)
    return Score(*ratios, total, intervals=ratio_intervals(counts))


def _means(counts: Counts) -> dict[str, Estimate]:
    fractions = ((GOLD_MATCHED, GOLD), (FOUND_MATCHED, FOUND), (WEAKLY_MATCHED, FOUND))
    means = {}
    for ratio, columns in zip(RATIOS, fractions, strict=True):
        matched, out_of = counts.values[:, columns].T
        defined = (matched >= 0) & (out_of > 0)
        means[ratio] = mean_ratio((matched[defined] / out_of[defined]).tolist())
    return means


def score_item(
    gold: Sequence[Mention],
    system: Sequence[Mention],
    answers: Sequence[Mention] | None,
    vocabulary: Vocabulary | None,
    levels: Collection[str] = LEVELS,
) -> ItemScore:
    """The phrases are judged only if `exact` or `partial` is among the levels."""
    sides, weak = (gold, system, answers or ()), answers is not None
    by_phrases = "exact" in levels or "partial" in levels
    wanted, found = judge_phrases(gold, system, answers, vocabulary) if by_phrases else ([], [])
    spans = [{mention.spans for mention in side if mention.spans} for side in sides]
    tallies = {}
    for level in levels:
        if level in _ENOUGH:
            tallies[level] = _of_phrases(wanted, found, _ENOUGH[level], weak=weak)
        elif level == "concept":
            concepts = concept_sets(sides, vocabulary)
            concepts[2] |= _listed_concepts(sides[2], vocabulary)
            tallies[level] = _one_to_one(concepts, _in_both, weak=weak)
        elif level in _DETAILED:
            tallies[level] = _one_to_one([_DETAILED[level](side) for side in sides], _in_both, weak=weak)
        else:
            tallies[level] = _one_to_one(spans, _overlaps if level == "overlap" else _in_both, weak=weak)
    return ItemScore(tallies, wanted, found)


def concept_sets(sides: Sequence[Sequence[Mention]], vocabulary: Vocabulary | None) -> list[set[str]]:
    """The concepts or clusters of each list of mentions, spelled alike."""
    given = [[concept for mention in side if mention.concepts for concept in linked_ids(mention)] for side in sides]
    ids = standard_ids({concept for side in given for concept in side}, vocabulary)
    return [{ids[concept] for concept in side} for side in given]


def _listed_concepts(answers: Sequence[Mention], vocabulary: Vocabulary | None) -> set[str]:
    """Someone who lists gives no ids. Their phrase counts as the concept that it names, as it would in the gold."""
    named = (concepts_named(phrase, vocabulary) for phrase in {m.text for m in answers if not (m.spans or m.concepts)})
    return {concepts[0] for concepts in named if len(concepts) == 1}


_DETAILED: dict[str, Callable[[Sequence[Mention]], set[Any]]] = {
    "label": lambda side: {(m.spans, m.label.casefold()) for m in side if m.spans},
    "attributes": lambda side: {(m.spans, name, str(v)) for m in side if m.spans for name, v in m.attributes.items()},
}


def _in_both(first: set[Any], second: set[Any]) -> int:
    return len(first & second)


def _overlaps(first: set[Any], second: set[Any]) -> int:
    if first <= second or second <= first:
        return min(len(first), len(second))
    return len(most_pairs(overlapping(list(first), list(second))))


def _one_to_one(sides: list[set[Any]], matches: Callable[[set[Any], set[Any]], int], *, weak: bool) -> Tally:
    gold, system, answers = sides
    hits = matches(gold, system)
    return Tally(len(gold), hits, len(system), hits, matches(gold | answers, system) if weak else None)


def _of_phrases(gold: list[Judged], found: list[Judged], enough: set[Match], *, weak: bool) -> Tally:
    return Tally(
        len(gold),
        sum([concept.match in enough for concept in gold]),
        len(found),
        sum([concept.match in enough for concept in found]),
        sum([concept.weak_match in enough for concept in found]) if weak else None,
    )
