"""A chart with its legend: as part of a page, or as a file of its own."""

import textwrap
from collections.abc import Callable
from hashlib import blake2b

import msgspec
from django.utils.safestring import SafeString

from annotate.rendering.blocks import Chart
from annotate.rendering.writers.elements import element, joined, shortened
from annotate.rendering.writers.marks import box, curve, hatches, marker, words
from annotate.rendering.writers.plots import NARROW, WIDE, Plot, draw

_WIDTH, _MARGIN, _LABELS = 720, 16, 56
_WHISKERS = "Whiskers are 95% intervals."


def _drawn(chart: Chart, room: int, link: Callable[[str, str], str] | None = None) -> Plot:
    # A page has many charts, and their patterns' ids must differ.
    plot = Plot(chart, "hatch-" + blake2b(msgspec.json.encode(chart), digest_size=4).hexdigest(), room, link)
    plot.shapes.append(hatches(plot.prefix, len(chart.series) * (chart.shape != "curves")))
    if chart.categories and chart.series:
        draw(plot)
    return plot


def _legend(plot: Plot) -> list[tuple[SafeString, str]]:
    """Each series' swatch, which is 28 by 14, and its name."""
    chart = plot.chart
    return [
        (
            joined([curve(place, [(("0", 7), ("28", 7))]), marker(place, "14", 7)])
            if chart.shape == "curves"
            else box(place, plot.prefix, width=28, height=14),
            series.name,
        )
        for place, series in enumerate(chart.series)
        if series.name
    ]


def _needs_explaining(chart: Chart) -> bool:
    if "interval" in chart.caption:
        return False
    return chart.shape == "bars" and any(point.low is not None for series in chart.series for point in series.points)


def chart_html(chart: Chart, link: Callable[[str, str], str] | None) -> SafeString:
    plot = _drawn(chart, NARROW, link)
    keys = [
        element("li", element("svg", swatch, width=28, height=14, aria_hidden="true"), name)
        for swatch, name in _legend(plot)
    ]
    keys += [element("li", _WHISKERS, class_="muted")] * _needs_explaining(chart)
    drawing = element("svg", *plot.shapes, width="100%", height=plot.height, role="group", aria_label=chart.caption)
    kind = "drawing upright" if plot.upright else "drawing"
    return joined([element("ul", *keys, class_="legend") if keys else "", element("div", drawing, class_=kind)])


def write_svg(chart: Chart) -> str:
    plot = _drawn(chart, WIDE)
    parts, y = [], float(_MARGIN)
    for line in textwrap.wrap(f"{chart.caption.rstrip('.')}. {_WHISKERS * _needs_explaining(chart)}", WIDE):
        parts.append(words(line, _MARGIN, (y := y + 18) - 5, strong=True))
    x, y = _MARGIN, y + 8
    for swatch, name in _legend(plot):
        label = shortened(name, WIDE)
        width = 50 + 7 * len(label)
        if x + width > _WIDTH and x > _MARGIN:
            x, y = _MARGIN, y + 20
        parts.append(element("g", swatch, words(label, 34, 12), transform=f"translate({x} {y})"))
        x += width
    left, y = _MARGIN + _LABELS * plot.upright * 3 // 4, y + 24
    width, height = _WIDTH - left - (_MARGIN if plot.upright else _LABELS), y + plot.height + _MARGIN
    drawing = element("svg", *plot.shapes, x=left, y=y, width=width, height=plot.height, overflow="visible")
    page = element("rect", width="100%", height="100%", fill="#fff")
    whole = element(
        "svg",
        *(element("title", chart.caption), page, *parts, drawing),
        xmlns="http://www.w3.org/2000/svg",
        width=_WIDTH,
        height=height,
        viewBox=f"0 0 {_WIDTH} {height}",
        font_family="Helvetica, Arial, sans-serif",
    )
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{whole}\n'
