"""Results as values, which the pages, the report, the downloads and the command line each write in their own way."""

from msgspec import Struct


class Figure(Struct, frozen=True):
    """A number or a few words, in a sentence or a table."""

    text: str
    # Unrounded, for a spreadsheet. None where it is undefined, or is no number.
    value: float | None = None
    low: float | None = None
    high: float | None = None
    # Its interval, its denominator, or why it is undefined.
    detail: str = ""
    # The tag of the items that it opens.
    opens: str = ""
    stressed: bool = False


class Sentence(Struct, frozen=True):
    parts: list[str | Figure]
    # "lead", "warning" or "help", if it is no ordinary paragraph.
    tone: str = ""


class Table(Struct, frozen=True):
    # Unique within its analysis. It names the downloaded file.
    name: str
    caption: str
    columns: list[str]
    # The first cell heads its row.
    rows: list[list[str | Figure]]
    # Units, denominators and method.
    note: str = ""
    # On a page it stays closed until it is asked for.
    folded: bool = False


class Series(Struct, frozen=True):
    name: str
    # Ratios, one for each category.
    points: list[Figure]


class Chart(Struct, frozen=True):
    name: str
    caption: str
    # "bars", "stacked" or "curves". The categories of curves are numbers.
    shape: str
    categories: list[str]
    series: list[Series]


class Section(Struct, frozen=True):
    title: str
    blocks: list[Sentence | Table | Chart]
