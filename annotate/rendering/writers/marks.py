"""What charts are drawn with. Colours are attributes, for a saved file; on a page the stylesheet overrides them."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

from django.utils.safestring import SafeString

from annotate.rendering.blocks import Figure
from annotate.rendering.writers.elements import element

INK, MUTED, LINE = "#1f2529", "#5a636a", "#e2ded4"
_COLOURS = ("#14606e", "#c98a00", "#7b4f9d", "#b5483d", "#3f8749", "#6f777d", "#3b6fc4", "#a4457f")
# Colour is never the only signal: each series also has its own hatching, or its own dashes and marker.
_HATCHES = (
    "",
    "M-2 2l4-4M0 8l8-8M6 10l4-4",
    "M3 4h2",
    "M-2 6l4 4M0 0l8 8M6-2l4 4",
    "M4 0v8",
    "M0 4h8",
    "M0 0l8 8M0 8l8-8",
    "M4 0v8M0 4h8",
)
_DASHES = ("", "7 4", "2 4", "10 4 2 4")
_MARKERS = (
    "M-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0",
    "M-3.5-3.5h7v7h-7z",
    "M0-4.5l4.5 8h-9z",
    "M0-5l5 5-5 5-5-5z",
    "M0 4.5l4.5-8h-9z",
)


@dataclass(frozen=True)
class Scale:
    low: float
    high: float
    step: float
    as_percent: bool

    @classmethod
    def covering(cls, values: Iterable[float], as_percent: bool, *, from_zero: bool = True) -> "Scale":
        """Ratios run to 1, so that charts can be compared, unless they would then be too small to read."""
        known = [*values, *[0.0] * from_zero] or [0.0]
        low, high = min(known), max(known)
        if high == low or (from_zero and 0.4 < high <= 1):
            high = max(low + (high == low), 1.0)
        magnitude = 10.0 ** math.floor(math.log10((high - low) / 5))
        step = next(size * magnitude for size in (1, 2, 5, 10) if size * magnitude * 5 >= (high - low) * (1 - 1e-9))
        return cls(math.floor(low / step + 1e-9) * step, math.ceil(high / step - 1e-9) * step, step, as_percent)

    def share(self, value: float) -> float:
        return (value - self.low) / (self.high - self.low)

    @property
    def ticks(self) -> list[tuple[float, str]]:
        values = [
            round(self.low + n * self.step, 9) + 0.0 for n in range(round((self.high - self.low) / self.step) + 1)
        ]
        return [(self.share(value), f"{100 * value:g}%" if self.as_percent else f"{value:,.10g}") for value in values]


def along(share: float) -> str:
    """Widths are percentages, so that a chart fits any screen while its words keep their size."""
    return f"{100 * share:.2f}%"


def extent(points: Iterable[Figure]) -> list[float]:
    return [value for point in points for value in (point.value, point.low, point.high) if value is not None]


def words(text: str, x: str | float, y: float, anchor: str = "start", *, strong: bool = False) -> SafeString:
    kind, colour = ("ink", INK) if strong else ("faint", MUTED)
    return element("text", text, x=x, y=f"{y:.1f}", text_anchor=anchor, class_=kind, fill=colour, font_size=13)


def rule(x1: str, y1: float, x2: str, y2: float) -> SafeString:
    return element("line", x1=x1, y1=f"{y1:.1f}", x2=x2, y2=f"{y2:.1f}", class_="rule", stroke=LINE)


def at(x: str, y: float, *shapes: str) -> SafeString:
    return element("svg", *shapes, x=x, y=f"{y:.1f}", overflow="visible")


def whisker(low: str, high: str, y: float) -> SafeString:
    lines = [element("line", x1=x, x2=x, y1=y - 4, y2=y + 4) for x in (low, high)]
    lines.append(element("line", x1=low, x2=high, y1=y, y2=y))
    halo = element("g", *lines, class_="halo", stroke="#fff", stroke_width=3.5, stroke_linecap="square")
    return element("g", halo, element("g", *lines, class_="interval", stroke=INK, stroke_width=1.5))


def _paint(series: int, kind: str) -> dict[str, str]:
    return {"class_": f"{kind}-{series % len(_COLOURS)}", kind: _COLOURS[series % len(_COLOURS)]}


def hatches(prefix: str, count: int) -> SafeString:
    patterns = (
        element(
            "pattern",
            element("path", d=path, class_="halo", stroke="#fff", stroke_width=1.6, stroke_opacity=0.75),
            id=f"{prefix}-{series}",
            width=8,
            height=8,
            patternUnits="userSpaceOnUse",
        )
        for series, path in enumerate(_HATCHES[:count])
        if path
    )
    return element("defs", *patterns)


def box(series: int, prefix: str, **place: str | float) -> SafeString:
    hatch = series % len(_HATCHES)
    over = element("rect", fill=f"url(#{prefix}-{hatch})", **place) if hatch else ""
    return element("g", element("rect", **_paint(series, "fill"), **place), over)


def curve(series: int, points: Iterable[tuple[tuple[str, float], tuple[str, float]]]) -> SafeString:
    lines = (element("line", x1=x1, y1=f"{y1:.1f}", x2=x2, y2=f"{y2:.1f}") for (x1, y1), (x2, y2) in points)
    return element(
        "g", *lines, **_paint(series, "stroke"), stroke_width=2, stroke_dasharray=_DASHES[series % len(_DASHES)]
    )


def marker(series: int, x: str, y: float, *, stressed: bool = False) -> SafeString:
    ring = element("circle", r=8, fill="none", class_="interval", stroke=INK, stroke_width=1.5) if stressed else ""
    return at(x, y, element("path", d=_MARKERS[series % len(_MARKERS)], **_paint(series, "fill")), ring)
