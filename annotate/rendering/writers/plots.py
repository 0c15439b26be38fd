"""The shapes of chart. Bars lie on their sides under their names, which is what a phone has room for."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import pairwise

from annotate.rendering.blocks import Chart, Figure
from annotate.rendering.writers.cells import with_detail
from annotate.rendering.writers.elements import element, shortened
from annotate.rendering.writers.marks import Scale, along, at, box, curve, extent, marker, rule, whisker, words

# How many characters fit across a phone, and across a desktop or a file.
NARROW, WIDE = 44, 90
_MOST_STACKED_BARS = 16
_MOST_MARKERS = 25
_PLOT_HEIGHT = 220


@dataclass
class Plot:
    chart: Chart
    # Of the ids of its patterns.
    prefix: str
    # How many characters a label may have.
    room: int
    link: Callable[[str, str], str] | None
    shapes: list[str] = field(default_factory=list)
    height: float = 0
    # Whether the values' axis stands at the left, and needs a margin there.
    upright: bool = False

    def scale(self, values: list[float]) -> Scale:
        texts = (point.text for series in self.chart.series for point in series.points)
        return Scale.covering(values, any(text.endswith("%") for text in texts))

    def add_point(self, category: int, series: int, *shapes: str) -> None:
        chart = self.chart
        point = chart.series[series].points[category]
        about = " · ".join(filter(None, [chart.categories[category], chart.series[series].name]))
        parts = (element("title", f"{about}: {with_detail(point)}"), *shapes)
        if self.link and point.opens:
            self.shapes.append(
                element(
                    "a",
                    *parts,
                    href=self.link(point.opens, f"{chart.caption} · {about}"),
                    aria_label=f"{about}: {with_detail(point)}",
                )
            )
        else:
            self.shapes.append(element("g", *parts))

    def stacks(self) -> Iterator[list[tuple[int, Figure, float, float]]]:
        """For each category, its parts: the series, the figure, and where the part starts and ends."""
        for category in range(len(self.chart.categories)):
            parts, end = [], 0.0
            for series, point in enumerate(one.points[category] for one in self.chart.series):
                if point.value is not None:
                    parts.append((series, point, end, end := end + max(point.value, 0)))
            yield parts


def draw(plot: Plot) -> None:
    if plot.chart.shape == "curves":
        _curves(plot)
    elif plot.chart.shape == "bars":
        _bars(plot)
    elif len(plot.chart.categories) > _MOST_STACKED_BARS:
        _columns(plot)
    else:
        _stacked(plot)


def _band(plot: Plot, scale: Scale, category: int, height: float) -> float:
    """Name a category, rule the band below it, and return that band's top."""
    top = plot.height + 20
    name = plot.chart.categories[category]
    short, long = (words(shortened(name, room), 0, top - 6, strong=True) for room in (plot.room, WIDE))
    # The stylesheet shows the one that the screen has room for.
    plot.shapes += (
        [long] if short == long else [element("g", short, class_="tight"), element("g", long, class_="roomy")]
    )
    plot.shapes += [rule(along(share), top - 2, along(share), top + height + 2) for share, _ in scale.ticks]
    plot.height = top + height + 6
    return top


def _axis_below(plot: Plot, scale: Scale) -> None:
    plot.shapes += [words(text, along(x), plot.height + 12, "middle" if x else "start") for x, text in scale.ticks]
    plot.height += 18


def _bars(plot: Plot) -> None:
    every = plot.chart.series
    scale = plot.scale(extent(point for series in every for point in series.points))
    for category in range(len(plot.chart.categories)):
        top = _band(plot, scale, category, 20 * len(every) - 4)
        for series, point in enumerate(one.points[category] for one in every):
            y, shapes = top + 20 * series, []
            if point.value is not None:
                start, end = sorted([scale.share(0), scale.share(point.value)])
                shapes.append(box(series, plot.prefix, x=along(start), y=y, width=along(end - start), height=16))
            if point.low is not None and point.high is not None:
                shapes.append(whisker(along(scale.share(point.low)), along(scale.share(point.high)), y + 8))
            furthest = along(scale.share(max([0, *extent([point])])))
            plot.add_point(category, series, *shapes, at(furthest, y, words(point.text, 6, 12.5, strong=True)))
    _axis_below(plot, scale)


def _stacked(plot: Plot) -> None:
    stacks = list(plot.stacks())
    scale = plot.scale([parts[-1][3] for parts in stacks if parts])
    for category, parts in enumerate(stacks):
        top = _band(plot, scale, category, 22)
        for series, point, start, end in (part for part in parts if part[3] > part[2]):
            left, width = scale.share(start), scale.share(end) - scale.share(start)
            shapes = [box(series, plot.prefix, x=along(left), y=top, width=along(width), height=22)]
            # A part too narrow for its figure has it in its tooltip, and in the table.
            if width * plot.room > 1.25 * len(point.text):
                shapes.append(words(point.text, along(left + width / 2), top + 37, "middle"))
            plot.add_point(category, series, *shapes)
        if not parts:
            plot.shapes.append(words("undefined", 6, top + 16))
        plot.height += 18
    # Shares of a whole need no axis, whose figures would be taken for those of the last bar.
    if any(abs(parts[-1][3] - 1) > 1e-6 for parts in stacks if parts):
        _axis_below(plot, scale)


def _axis_at_left(plot: Plot, scale: Scale) -> Callable[[float], float]:
    """Return how far down a value lies."""
    plot.upright, plot.height = True, _PLOT_HEIGHT + 34
    for share, text in scale.ticks:
        y = 10 + _PLOT_HEIGHT * (1 - share)
        plot.shapes += [rule("0", y, "100%", y), words(text, -8, y + 4, "end")]
    return lambda value: round(10 + _PLOT_HEIGHT * (1 - scale.share(value)), 1)


def _columns(plot: Plot) -> None:
    stacks, names = list(plot.stacks()), plot.chart.categories
    down = _axis_at_left(plot, plot.scale([parts[-1][3] for parts in stacks if parts]))
    slot, longest = 1 / len(stacks), min(max(map(len, names)), 10)
    named_every = -(-len(stacks) * (longest + 2) // plot.room)
    for category, parts in enumerate(stacks):
        middle = along((category + 0.5) * slot)
        place = {"x": along((category + 0.12) * slot), "width": along(0.76 * slot)}
        for series, _, start, end in (part for part in parts if part[3] > part[2]):
            height = round(down(start) - down(end), 1)
            plot.add_point(category, series, box(series, plot.prefix, y=down(end), height=height, **place))
        if not parts:
            plot.shapes.append(words("–", middle, down(0) - 4, "middle"))
        if category % named_every == 0:
            plot.shapes.append(words(shortened(names[category], 10), middle, plot.height - 6, "middle"))


def _curves(plot: Plot) -> None:
    every, places = plot.chart.series, list(map(float, plot.chart.categories))
    across = Scale.covering(places, False, from_zero=False)
    down = _axis_at_left(plot, plot.scale(extent(point for series in every for point in series.points)))
    plot.shapes += [words(text, along(share), plot.height - 6, "middle") for share, text in across.ticks]
    marked_every = -(-len(places) // _MOST_MARKERS)
    for series, one in enumerate(every):
        # An undefined figure is a gap in its curve.
        spots = [
            None if point.value is None else (along(across.share(place)), down(point.value))
            for place, point in zip(places, one.points, strict=True)
        ]
        plot.shapes.append(curve(series, ((a, b) for a, b in pairwise(spots) if a and b)))
        for category, (spot, point) in enumerate(zip(spots, one.points, strict=True)):
            if spot and (point.stressed or category % marked_every == 0):
                plot.add_point(category, series, marker(series, *spot, stressed=point.stressed))
