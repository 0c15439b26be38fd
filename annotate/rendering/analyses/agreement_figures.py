"""How a figure of agreement is written."""

from annotate.rendering.blocks import Figure
from annotate.rendering.figures import UNDEFINED, counted, interval, percent
from evaluation.agreement.results import Measured
from evaluation.intervals import Estimate


def ratio(figure: Estimate, opens: str, *, beside: str = "", with_units: bool = False) -> Figure:
    if figure.value is None:
        return Figure(UNDEFINED, detail=beside)
    if with_units and isinstance(figure, Measured):
        beside = counted(figure.units, figure.unit.removesuffix("s"))
    details = [interval(figure) * (figure.low is not None), beside]
    return Figure(percent(figure.value), figure.value, figure.low, figure.high, ", ".join(filter(None, details)), opens)


def coefficient(figure: Estimate, opens: str) -> Figure:
    if figure.value is None:
        return Figure(UNDEFINED)
    detail = "" if figure.low is None or figure.high is None else f"{figure.low:z.3f} to {figure.high:z.3f}"
    return Figure(f"{figure.value:z.3f}", figure.value, figure.low, figure.high, detail, opens)


def count(number: int, opens: str, unit: str = "") -> Figure:
    text = counted(number, unit.removesuffix("s")) if unit else f"{number:,}"
    return Figure(text, number, opens=opens if number else "")
