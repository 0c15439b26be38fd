"""The levels, and every measure at one of them."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from evaluation.agreement import marks, ratings
from evaluation.agreement.arrays import Ints, grouped, total
from evaluation.agreement.masi import alpha_masi
from evaluation.agreement.matches import Matches, by_overlap, same_keys
from evaluation.agreement.nominal import FEWEST_SHARED, Nominal
from evaluation.agreement.pairs import F1, PairFigures
from evaluation.agreement.panels import Panel
from evaluation.agreement.results import COEFFICIENTS, LARGEST_MATRIX, Agreement, Measured, PairAgreement
from evaluation.agreement.unitizing import alpha_unitizing
from evaluation.intervals import Estimate, rounded

_OPEN_CATEGORIES = Measured(undefined="AC1 needs a fixed list of categories, and anything may be given here.")
_NOT_SETS = Measured(undefined="MASI compares sets of concepts, so it is given for phrases and concepts.")
_NOT_STRETCHES = Measured(undefined="Unitizing compares stretches of text, so it is given for overlap and labels.")
_NO_WORDS = Measured(undefined="The texts are missing, so what nobody marked cannot be counted.")


@dataclass(frozen=True)
class Level:
    # The fields of a mention that the level compares. An annotator who never gives one is left out.
    needs: tuple[str, ...]
    marks: Callable[[Panel], marks.Marks]
    # The universe of the chance-corrected figures, and its categories.
    rate: ratings.Rate
    unit: str
    overlap_matches: bool = False
    fixed_categories: bool = False
    unitizes: bool = False


LEVELS = {
    "phrase": Level(("text",), marks.phrases, ratings.whole_answers, "items"),
    "span": Level(("spans",), marks.spans, ratings.words_and_beginnings, "words", fixed_categories=True),
    "overlap": Level(
        ("spans",), marks.spans, ratings.words, "words", overlap_matches=True, fixed_categories=True, unitizes=True
    ),
    "label": Level(("spans", "labels"), marks.labels, ratings.words, "words", fixed_categories=True, unitizes=True),
    "linked": Level(("spans", "concepts"), marks.links, ratings.words, "words", overlap_matches=True),
    "concept": Level(("concepts",), marks.concepts, ratings.whole_answers, "items"),
}


def undefined(reason: str) -> Agreement:
    no = Measured(undefined=reason)
    return Agreement(no, no, no, no, no, no, no, no, undefined=reason)


class Measures:
    """Of one panel at one level. Each is worked out when it is first asked for."""

    def __init__(self, panel: Panel, level: Level, *, all_way: bool = False) -> None:
        self.panel, self.level, self._all_way = panel, level, all_way
        self._lacks_words = level.unit == "words" and bool(panel.table.lacks_text[panel.items].any())

    @cached_property
    def _matches(self) -> Matches:
        def count(part: Panel) -> Matches:
            found = self.level.marks(part)
            if self.level.overlap_matches:
                return by_overlap(part, found, all_way=self._all_way)
            return same_keys(part, found.answer, found.key)

        return Matches(*self.panel.in_parts(count))

    @cached_property
    def f1(self) -> F1:
        return F1(self.panel, self._matches)

    @cached_property
    def _nominal(self) -> Nominal:
        rated = self.panel.in_parts(lambda part: self.level.rate(part, self.level.marks(part)))
        return Nominal(self.panel, ratings.Ratings(*rated), self.level.unit)

    def alpha(self) -> Measured:
        """The form that suits the level."""
        if self.level.unit == "words":
            return _NO_WORDS if self._lacks_words else self._nominal.alpha()

        def members(part: Panel) -> tuple[Ints, Ints]:
            found = self.level.marks(part)
            return part.answers[found.answer], found.key

        return alpha_masi(self._nominal, self._matches, *self.panel.in_parts(members))

    @cached_property
    def _kappas(self) -> PairFigures:
        return self._nominal.cohen_kappas()

    def beyond_chance(self) -> dict[str, Measured]:
        panel, level = self.panel, self.level
        if self._lacks_words:
            return dict.fromkeys(COEFFICIENTS, _NO_WORDS) | {"alpha_masi": _NOT_SETS}
        nominal, mean = self._nominal, self._kappas.mean()
        no_pair = f"For Cohen’s kappa, no pair shares {FEWEST_SHARED} {level.unit} and uses two categories on them."
        counts = (panel.documents, nominal.units, level.unit)
        return {
            "cohen_kappa": Measured(mean.value, mean.low, mean.high, *counts, no_pair if mean.value is None else None),
            "fleiss_kappa": nominal.fleiss_kappa(),
            "gwet_ac1": nominal.gwet_ac1() if level.fixed_categories else _OPEN_CATEGORIES,
            "alpha_nominal": nominal.alpha(),
            "alpha_masi": self.alpha() if level.unit == "items" else _NOT_SETS,
            "alpha_unitizing": alpha_unitizing(panel, level.marks) if level.unitizes else _NOT_STRETCHES,
        }

    def everything(self) -> Agreement:
        if (mean := self.f1.mean()).undefined:
            return undefined(mean.undefined)
        return Agreement(
            pairwise_f1=mean,
            all_way=self.f1.all_way(),
            items=len(self.panel.items),
            differing_items=int(np.count_nonzero(self.panel.by_item(self.f1.differs))),
            pairs=self._pairs(None if self._lacks_words else self._kappas),
            annotators=self._annotators(),
            undefined=None,
            **self.beyond_chance(),
        )

    @cached_property
    def has_matrix(self) -> bool:
        return len(np.unique(self.panel.annotator)) <= LARGEST_MATRIX

    def _pairs(self, kappas: PairFigures | None) -> list[PairAgreement]:
        cells, names, f1 = self.panel.cells, self.panel.table.annotators, self.f1
        items = total(cells.pair, np.bincount(cells.of_comparison), len(f1.matches))

        def own(figures: PairFigures | None, pair: int) -> Estimate:
            if figures is None:
                return Estimate()
            return figures.mean(np.array([pair])) if self.has_matrix else Estimate(rounded(figures.value[pair]))

        pairs = []
        for pair, (one, other) in enumerate(zip(*cells.annotators, strict=True)):
            counts, found = (int(items[pair]), int(f1.matches[pair]), int(f1.mentions[pair])), own(f1.figures, pair)
            pairs.append(
                PairAgreement(
                    (names[one], names[other]), *counts, found.value, found.low, found.high, own(kappas, pair)
                )
            )
        return pairs

    def _annotators(self) -> dict[str, Measured]:
        annotator = np.concatenate(self.panel.cells.annotators)
        return {
            self.panel.table.annotators[annotator[own[0]]]: self.f1.mean(own % len(self.f1.matches))
            for own in grouped(annotator)
        }
