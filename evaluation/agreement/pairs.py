"""A figure for each pair of annotators, and its mean over pairs."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from evaluation.agreement.arrays import Floats, Ints, Mask, share, spread, total
from evaluation.agreement.matches import Matches
from evaluation.agreement.panels import Panel
from evaluation.agreement.results import Measured
from evaluation.intervals import Estimate, from_left_out


@dataclass(frozen=True)
class PairFigures:
    panel: Panel
    # By pair, and NaN where it is undefined.
    value: Floats
    # By cell: its pair's figure without its block, and whether the block has a say in that figure.
    without: Floats
    counts: Mask
    # By pair: the figure if the two never agreed.
    lowest: Floats

    def mean(self, pairs: Ints | None = None) -> Estimate:
        """Over those of the pairs that have a figure."""
        cells = self.panel.cells
        pairs = np.arange(len(self.value)) if pairs is None else pairs
        _, cell = spread(np.searchsorted(cells.pair, pairs), np.searchsorted(cells.pair, pairs + 1))
        cell = cell[self.counts[cell]]
        block, blocks = cells.block[cell], self.panel.blocks

        def left_out(part: Callable[[Floats], Floats]) -> Floats:
            change = part(self.without[cell]) - part(self.value[cells.pair[cell]])
            return float(part(self.value[pairs]).sum()) + total(block, change, blocks + 1)

        means = share(left_out(np.nan_to_num), left_out(lambda values: 1.0 * np.isfinite(values)))
        defined = pairs[np.isfinite(self.value[pairs])]
        return from_left_out(means[-1], means[np.unique(block)], self.lowest[defined].sum() / max(len(defined), 1))


def sums(panel: Panel, of_comparisons: Ints | Floats) -> tuple[Floats, Floats]:
    """The sum for each pair, and for each cell the sum for its pair without it."""
    cells = panel.cells
    by_cell = total(cells.of_comparison, of_comparisons, len(cells.pair))
    by_pair = total(cells.pair, by_cell, len(cells.annotators[0]))
    return by_pair, by_pair[cells.pair] - by_cell


class F1:
    """2 · matches / (|A| + |B|), pooled over the items that both annotators answered."""

    def __init__(self, panel: Panel, found: Matches) -> None:
        first, second = panel.comparisons
        self.panel, self.found = panel, found
        given = found.mentions[first] + found.mentions[second]
        self.differs = 2 * found.pairs < given
        (self.matches, other_matches), (self.mentions, other_mentions) = sums(panel, found.pairs), sums(panel, given)
        counts = other_mentions < self.mentions[panel.cells.pair]
        f1, without = share(2 * self.matches, self.mentions), share(2 * other_matches, other_mentions)
        self.figures = PairFigures(panel, f1, without, counts, np.zeros(len(f1)))

    def mean(self, pairs: Ints | None = None) -> Measured:
        mean, panel = self.figures.mean(pairs), self.panel
        if mean.value is None:
            return Measured(undefined="No pair gave anything on an item that both answered.")
        if pairs is None:
            return Measured(
                mean.value, mean.low, mean.high, panel.documents, int(self.found.mentions.sum()), "mentions"
            )
        # Beyond the most blocks that are resampled, `mean.n` no longer counts documents.
        documents = mean.n if panel.blocks == panel.documents else panel.documents
        return Measured(mean.value, mean.low, mean.high, documents, int((self.mentions[pairs] > 0).sum()), "pairs")

    def all_way(self) -> Measured:
        panel, found = self.panel, self.found
        left_out = share(panel.left_out(found.unanimous), panel.left_out(found.mentions, panel.item))
        return panel.measured(left_out, found.mentions.sum(), "mentions", "Every answer is empty.")
