"""Trying many settings on the same items."""

import glob
from collections import Counter
from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from corpus.documents import Mention
from evaluation.scores import Tally, score_item
from evaluation.tuning.results import Trial
from vocabulary.adjustments import Adjuster, Adjustments
from vocabulary.lookup import Vocabulary

THRESHOLDS = [step / 20 for step in range(21)]
_TYPE_COUNTS = (*range(1, 13), 15, 20, 30, 50)


class Trials:
    def __init__(self, settings: Mapping[str, Adjustments], vocabulary: Vocabulary | None, level: str) -> None:
        self._settings, self._vocabulary, self._level = settings, vocabulary, level
        self._adjusters = [Adjuster(adjustments, vocabulary) for adjustments in settings.values()]
        self._sums = [[0, 0, 0, 0] for _ in settings]

    def add(self, gold: Sequence[Mention], found: Sequence[Mention]) -> None:
        last, tally = None, Tally()
        for adjuster, sums in zip(self._adjusters, self._sums, strict=True):
            # Neighbouring settings mostly keep the same mentions.
            if (kept := adjuster.passing(found)) != last:
                last, tally = kept, score_item(gold, kept, None, self._vocabulary, [self._level]).tallies[self._level]
            sums[0] += tally.gold
            sums[1] += tally.gold_matched
            sums[2] += tally.found
            sums[3] += tally.found_matched

    def results(self) -> list[Trial]:
        tallies = (Tally(*sums) for sums in self._sums)
        return ranked(
            [
                Trial(name, adjustments, tally, tally.precision, tally.recall, tally.f1)
                for (name, adjustments), tally in zip(self._settings.items(), tallies, strict=True)
            ]
        )


def ranked(trials: Sequence[Trial]) -> list[Trial]:
    """Figures that read the same in a table are tied."""
    shown = [round(100 * (trial.f1 or 0), 1) for trial in trials]
    return [replace(trial, is_best=f1 == max(shown)) for trial, f1 in zip(trials, shown, strict=True)]


def best(trials: Sequence[Trial]) -> Trial:
    return next(trial for trial in trials if trial.is_best)


def with_blocks(adjustments: Adjustments, *approved: Adjustments) -> Adjustments:
    return replace(
        adjustments,
        blocked=tuple(dict.fromkeys(concept for one in approved for concept in one.blocked)),
        blocked_pairs=tuple(dict.fromkeys(pair for one in approved for pair in one.blocked_pairs)),
    )


def finding_types(vocabulary: Vocabulary | None) -> list[str]:
    types = vocabulary.header.types if vocabulary else {}
    return [
        code for code, name in types.items() if code == "T033" or (name or code).casefold() in ("finding", "findings")
    ]


def most_frequent_types(base: Adjustments, frequency: Counter[str], vocabulary: Vocabulary) -> dict[str, Adjustments]:
    """Settings that keep the types that the gold has most often. More types come first, and so win a tie."""
    codes = [glob.escape(code) for code in sorted(frequency, key=lambda code: (-frequency[code], code))]
    counts = sorted(
        {min(count, len(codes)) for count in _TYPE_COUNTS} - {0, len(vocabulary.header.types)}, reverse=True
    )
    return {
        f"The {count} most frequent types" if count > 1 else "The most frequent type": replace(
            base, types=tuple(codes[:count])
        )
        for count in counts
    }
