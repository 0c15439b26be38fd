"""Sections as plain text. A chart is left out, because its table follows."""

import textwrap
import unicodedata
from collections.abc import Iterable, Iterator

from annotate.rendering.blocks import Section, Sentence, Table
from annotate.rendering.writers.cells import numeric_columns, with_detail
from annotate.rendering.writers.elements import one_line, shortened

_GAP = "   "
_WIDEST_CELL = 60


def write_text(sections: Iterable[Section], width: int = 120) -> str:
    paragraphs = []
    for section in sections:
        title = one_line(section.title)
        paragraphs.append(f"{title}\n{'=' * _width(title)}")
        for block in section.blocks:
            if isinstance(block, Sentence):
                paragraphs.append(_wrapped("".join(map(with_detail, block.parts)), width))
            elif isinstance(block, Table):
                paragraphs += _table(block, width)
    return "\n\n".join(paragraphs)


def _wrapped(text: str, width: int, indent: str = "") -> str:
    return textwrap.fill(one_line(text), min(width, 100), initial_indent=indent, subsequent_indent=indent)


def _table(table: Table, width: int) -> Iterator[str]:
    """One that is too wide goes on below, under the columns that name its rows again."""
    rows = [table.columns, *([*map(with_detail, row), *[""] * len(table.columns)] for row in table.rows)]
    is_numeric = numeric_columns(table)
    columns = [
        _column([shortened(one_line(row[place]), _WIDEST_CELL) for row in rows], numeric)
        for place, numeric in enumerate(is_numeric)
    ]
    naming = _naming_places(columns[: [*is_numeric, True].index(True)][: len(columns) - 1])
    panels = [columns[: naming[-1] + 2]]
    for column in columns[naming[-1] + 2 :]:
        if sum(len(one[1] + _GAP) for one in [*panels[-1], column]) > width:
            panels.append([columns[place] for place in naming])
        panels[-1].append(column)
    for place, panel in enumerate(panels):
        lines = [f"  {_GAP.join(cells)}".rstrip() for cells in zip(*panel, strict=True)]
        yield "\n".join([_wrapped(table.caption, width)] * (place == 0) + lines)
    if table.note:
        yield _wrapped(table.note, width, "  ")


def _naming_places(columns: list[list[str]]) -> list[int]:
    """The first column, and each other that tells more rows apart."""
    distinct = [len(set(zip(*columns[: place + 1], strict=True))) for place in range(len(columns))]
    return [0, *(place for place in range(1, len(columns)) if distinct[place] > distinct[place - 1])]


def _column(cells: list[str], flush_right: bool) -> list[str]:
    """With a rule under its heading."""
    width = max(map(_width, cells))
    padded = [(" " * (width - _width(cell)), cell) for cell in cells]
    heading, *rest = [space + cell if flush_right else cell + space for space, cell in padded]
    return [heading, "-" * width, *rest]


def _width(text: str) -> int:
    return sum(0 if unicodedata.combining(c) else 2 if unicodedata.east_asian_width(c) in "WF" else 1 for c in text)
