"""The geometry of the 2003 paper's two charts, in percentages of the plot, so that they fit any width."""

from collections.abc import Sequence
from dataclasses import dataclass

from annotate.rendering.figures import interval, percent
from annotate.rendering.words import RATIO_NAMES
from evaluation.scores import ItemScore, Score


@dataclass(frozen=True)
class Column:
    left: float
    width: float
    # None where the ratio is undefined.
    exact: float | None
    partial: float | None
    label: str
    description: str
    position: int

    @property
    def middle(self) -> float:
        return self.left + self.width / 2


@dataclass(frozen=True)
class Bar:
    left: float
    width: float
    level: str
    value: float | None
    low: float | None
    high: float | None
    description: str

    @property
    def middle(self) -> float:
        return self.left + self.width / 2


@dataclass(frozen=True)
class BarGroup:
    middle: float
    label: str
    bars: list[Bar]


def item_chart(items: Sequence[tuple[int, str, ItemScore]], ratio: str) -> list[Column]:
    """A column for each item, given with its position and text: partial matches stacked on exact ones."""
    slot = 1 / max(len(items), 12)
    label_every = max(-(-len(items) // 10), 1)
    columns = []
    for place, (position, text, score) in enumerate(items):
        exact, partial = (getattr(score.tallies[level], ratio) for level in ("exact", "partial"))
        figures = "undefined" if exact is None else f"{percent(exact)} exact, {percent(partial)} with partial"
        label = str(position) if (place + 1) % label_every == 0 else ""
        description = f"{position}. {text[:120]}\n{RATIO_NAMES[ratio]}: {figures}"
        columns.append(Column((place + 0.12) * slot, 0.76 * slot, exact, partial, label, description, position))
    return columns


def averages_chart(exact: Score, partial: Score) -> list[BarGroup]:
    """For each ratio, the exact and the partial mean side by side, with their intervals."""
    slot = 1 / len(RATIO_NAMES)
    width = 0.36 * slot
    groups = []
    for place, (ratio, name) in enumerate(RATIO_NAMES.items()):
        middle = (place + 0.5) * slot
        bars = []
        for level, score, left in (("exact", exact, middle - width - 0.004), ("partial", partial, middle + 0.004)):
            if mean := score.mean.get(ratio):
                description = f"{name}, {level}: {percent(mean.value)} (95% interval {interval(mean)})"
                bars.append(Bar(left, width, level, mean.value, mean.low, mean.high, description))
        groups.append(BarGroup(middle, name, bars))
    return groups
