"""How numbers are written. An undefined figure is a dash, never zero."""

from datetime import date

from evaluation.intervals import Estimate

UNDEFINED = "–"


def percent(ratio: float | None) -> str:
    return UNDEFINED if ratio is None else f"{100 * ratio:.1f}%"


def interval(estimate: Estimate) -> str:
    if estimate.low is None or estimate.high is None:
        return UNDEFINED
    return f"{100 * estimate.low:.1f}–{100 * estimate.high:.1f}"


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def day(on: date) -> str:
    return f"{on.day} {on:%B %Y}"


def duration(milliseconds: int) -> str:
    minutes, seconds = divmod(round(milliseconds / 1000), 60)
    if minutes >= 60:
        return f"{minutes // 60} h {minutes % 60} min"
    return f"{minutes} min {seconds} s" if minutes else f"{seconds} s"
