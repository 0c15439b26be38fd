"""Figures arranged in rows."""

from collections.abc import Sequence
from dataclasses import dataclass

from annotate.rendering.words import RATIO_NAMES
from evaluation.agreement import Agreement, PairAgreement
from evaluation.intervals import Estimate
from evaluation.scores import Score, Tally

_LARGEST_MATRIX = 24


@dataclass(frozen=True)
class ScoreRow:
    name: str
    level: str
    mean: Estimate
    pooled: float | None
    matched: int | None
    out_of: int


def score_rows(exact: Score, partial: Score) -> list[ScoreRow]:
    return [
        ScoreRow(name, level, score.mean.get(ratio, Estimate()), getattr(score, ratio), *_fraction(score.counts, ratio))
        for ratio, name in RATIO_NAMES.items()
        for level, score in (("exact", exact), ("partial", partial))
    ]


def _fraction(counts: Tally, ratio: str) -> tuple[int | None, int]:
    if ratio == "recall":
        return counts.gold_matched, counts.gold
    return counts.found_matched if ratio == "precision" else counts.found_weakly_matched, counts.found


def agreement_matrix(agreement: Agreement, annotators: Sequence[str]) -> dict[str, list[PairAgreement | None]]:
    """For each annotator, their agreement with each in turn. Empty where it would be too large to read."""
    if len(annotators) > _LARGEST_MATRIX:
        return {}
    pairs = {frozenset(pair.annotators): pair for pair in agreement.pairs}
    return {row: [pairs.get(frozenset((row, column))) for column in annotators] for row in annotators}
