"""The files that a table or a chart can be saved as."""

from collections.abc import Callable
from typing import Any, NamedTuple

from annotate.rendering.blocks import Chart, Table
from annotate.rendering.writers.latex import write_latex
from annotate.rendering.writers.sheet import write_csv
from annotate.rendering.writers.svg import write_svg


class FileFormat(NamedTuple):
    title: str
    media_type: str
    write: Callable[[Any], str]


_CSV = FileFormat("CSV", "text/csv", write_csv)
_OF_TABLES = {"csv": _CSV, "tex": FileFormat("LaTeX", "application/x-tex", write_latex)}
_OF_CHARTS = {"svg": FileFormat("SVG", "image/svg+xml", write_svg), "csv": _CSV}


def files_of(block: Table | Chart) -> dict[str, FileFormat]:
    """By their extensions."""
    return _OF_TABLES if isinstance(block, Table) else _OF_CHARTS
