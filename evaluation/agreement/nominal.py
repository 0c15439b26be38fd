"""Agreement beyond chance on categories. An item's units are rated by all who answered it."""

import numpy as np
from msgspec.structs import replace
from scipy.sparse import csr_array

from evaluation.agreement.arrays import Floats, Ints, numbered, share, total
from evaluation.agreement.pairs import PairFigures, sums
from evaluation.agreement.panels import Panel
from evaluation.agreement.ratings import Ratings
from evaluation.agreement.results import Measured
from evaluation.intervals import rounded

ONE_CATEGORY = "Only one category was used, so chance alone would give full agreement."
# On fewer units, a pair's own use of the categories explains most of its agreement, and its kappa tends to 0.
FEWEST_SHARED = 10


def _lowest(expected: Floats) -> Floats:
    return np.fmax(share(-expected, 1 - expected), -1)


def beyond_chance(panel: Panel, observed: Floats, expected: Floats, units: float, unit: str) -> Measured:
    left_out, lowest = share(observed - expected, 1 - expected), _lowest(expected)[-1]
    figure = panel.measured(left_out, units, unit, ONE_CATEGORY, lowest=lowest)
    return replace(figure, observed=rounded(observed[-1]), expected=rounded(expected[-1]))


def _gathering(owners: Ints, answers: Ints, weights: Floats, shape: tuple[int, int]) -> csr_array:
    return csr_array((weights, (owners, answers)), shape=shape)


class Nominal:
    def __init__(self, panel: Panel, ratings: Ratings, unit: str) -> None:
        self.panel, self.ratings, self.unit = panel, ratings, unit
        self.units = int(ratings.units.sum())
        used = ratings.times > 0
        answer, category = np.searchsorted(panel.answers, ratings.answer[used]), numbered(ratings.category[used])
        self.categories = int(category.max(initial=-1)) + 1
        self.counts = csr_array((ratings.times[used], (answer, category)), shape=(len(panel.answers), self.categories))
        self.agreed = panel.by_item(ratings.agreed)

    def _squares(self, weights: Floats) -> Floats:
        """The sum over categories of their weighted counts squared, without each block and then with all."""
        panel, answers = self.panel, np.arange(len(weights))
        blocks = _gathering(panel.block[panel.item], answers, weights, (panel.blocks + 1, len(answers))) @ self.counts
        whole = blocks.sum(axis=0)
        return np.asarray(whole @ whole - 2 * (blocks @ whole) + blocks.power(2).sum(axis=1))

    def _pooled(self) -> tuple[Floats, Floats]:
        """Every unit weighs the same, however many rated it. That is Gwet's (2014) way with missing ratings."""
        panel = self.panel
        units = panel.left_out(self.ratings.units)
        observed = share(panel.left_out(2 * self.agreed / (panel.voters * (panel.voters - 1))), units)
        return observed, share(self._squares(1 / panel.voters[panel.item]), units**2)

    def fleiss_kappa(self) -> Measured:
        return beyond_chance(self.panel, *self._pooled(), self.units, self.unit)

    def gwet_ac1(self) -> Measured:
        if self.categories < 2:
            return Measured(undefined=ONE_CATEGORY)
        observed, squares = self._pooled()
        return beyond_chance(self.panel, observed, (1 - squares) / (self.categories - 1), self.units, self.unit)

    def alpha(self) -> Measured:
        return self.alpha_with(self.agreed, self._squares(np.ones(len(self.panel.answers))))

    def alpha_with(self, agreed: Floats, alike: Floats) -> Measured:
        """Krippendorff's, from the similarity within each item, and that of every rating to every rating."""
        panel = self.panel
        ratings = panel.left_out(self.ratings.units * panel.voters)
        observed = share(panel.left_out(2 * agreed / (panel.voters - 1)), ratings)
        expected = share(alike - ratings, ratings * (ratings - 1))
        return beyond_chance(panel, observed, expected, self.units, self.unit)

    def cohen_kappas(self) -> PairFigures:
        """Each pair's own, with each annotator's own use of the categories on the items that the two share."""
        panel, cells = self.panel, self.panel.cells
        shape, ones = (len(cells.pair), len(panel.answers)), np.ones(len(cells.of_comparison))
        one, other = (_gathering(cells.of_comparison, side, ones, shape) @ self.counts for side in panel.comparisons)
        pairs = _gathering(cells.pair, np.arange(shape[0]), np.ones(shape[0]), (len(cells.annotators[0]), shape[0]))
        all_of_one, all_of_other = pairs @ one, pairs @ other

        def against(part: csr_array, whole: csr_array) -> Floats:
            whole.sum_duplicates()
            entries = part.tocoo()
            facing = whole[cells.pair[entries.row], entries.col] if entries.nnz else 0
            return total(entries.row, entries.data * facing, shape[0])

        chance = all_of_one.multiply(all_of_other).sum(axis=1)
        lost = against(one, all_of_other) + against(other, all_of_one) - one.multiply(other).sum(axis=1)
        agreed, other_agreed = sums(panel, self.ratings.agreed)
        units, other_units = sums(panel, self.ratings.units[panel.item[panel.comparisons[0]]])
        kappa, without = _kappa(agreed, units, chance), _kappa(other_agreed, other_units, chance[cells.pair] - lost)
        kappa[units < FEWEST_SHARED] = np.nan
        counts = (other_units < units[cells.pair]) & np.isfinite(kappa[cells.pair])
        return PairFigures(panel, kappa, without, counts, _lowest(share(chance, units**2)))


def _kappa(agreed: Floats, units: Floats, chance: Floats) -> Floats:
    return share(agreed * units - chance, units**2 - chance)
