"""Rows of text from CSV, TSV and XLSX, as people save them."""

import csv
import datetime
import re
import warnings
import zipfile
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from typing import Final, NamedTuple

from corpus.files import Source
from corpus.limits import LINE_CHARACTERS

_SEPARATORS = "\t;,|"
_ROWS_EXAMINED = 50
# What a spreadsheet would run as a formula, or trim, behind any apostrophes that already guard it.
_NEEDS_GUARD = re.compile(r"'*[\s=+\-@]")
_EXCEL_HINT = re.compile(r'"?sep=.?"?\s*$', re.IGNORECASE)

csv.field_size_limit(LINE_CHARACTERS)


class Row(NamedTuple):
    line: int
    cells: list[str]
    # The same cells with the white space around them, which offsets count.
    untouched: Sequence[str] = ()

    def cell(self, column: int | None) -> str:
        return self.cells[column] if column is not None and column < len(self.cells) else ""


@dataclass(frozen=True)
class Sheet:
    # None where no row near the top looks like a header.
    header: Row | None
    rows: Iterator[Row]


def column_name(cell: str) -> str:
    """`Alt IDs`, `alt_ids` and `ALT-IDS` name the same column."""
    return re.sub(r"[\W_]+", "", cell[:100].lower())


def read_sheet(source: Source, is_known: Callable[[str], bool], *, padded: bool = True) -> Sheet:
    """Find the header by the column names that the caller knows, below any title or empty rows.

    With `padded`, spaces after a separator are no part of the next cell.
    """

    def known(row: Row) -> int:
        return sum(is_known(column_name(cell)) for cell in row.cells)

    rows = _workbook_rows(source, known) if source.is_workbook else _delimited_rows(source, known, padded=padded)
    top = list(islice(rows, _ROWS_EXAMINED))
    header = _find_header(top, known)
    if header is None:
        return Sheet(None, chain(top, rows))
    above = top.index(header)
    if above:
        source.note(f"{above} row(s) above the header on line {header.line} were left out.")
    # Files that were joined end to end repeat their header.
    return Sheet(header, (row for row in chain(top[above + 1 :], rows) if row.cells != header.cells))


def _find_header(top: list[Row], known: Callable[[Row], int]) -> Row | None:
    width = _usual_width(top)
    best = max((row for row in top if len(row.cells) * 2 >= width), key=known, default=None)
    if best is None or not known(best):
        return None
    # One known word below full rows is a text that happens to read "Title", not a header.
    full_rows_above = sum(len(row.cells) >= width for row in top[: top.index(best)])
    return best if known(best) > 1 or full_rows_above <= (2 if width == 1 else 0) else None


def _usual_width(rows: list[Row]) -> int:
    widths = Counter(len(row.cells) for row in rows)
    return max(widths, key=lambda width: (widths[width], width), default=0)


def _filled(rows: Iterable[tuple[int, list[str]]]) -> Iterator[Row]:
    for line, untouched in rows:
        cells = [cell.strip() for cell in untouched]
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            yield Row(line, cells, untouched)


def _delimited_rows(source: Source, known: Callable[[Row], int], *, padded: bool) -> Iterator[Row]:
    separator = _separator(source, known)
    # Tab-separated files and lone columns are often written with no quoting at all, so a quote there may be text.
    quoted = separator in ",;" or _quotes_are_balanced(source, separator)
    for row in _filled(_parse(source, separator, quoted=quoted, padded=padded)):
        if row.line > 1 or not _EXCEL_HINT.match(separator.join(row.cells)):
            yield row


def _separator(source: Source, known: Callable[[Row], int]) -> str:
    """The separator that reveals the most known columns or, failing that, gives rows of one width."""
    sample = list(islice((line for line in source.lines() if line.strip()), _ROWS_EXAMINED))

    def merit(separator: str) -> tuple[int, float]:
        rows = [Row(0, cells) for cells in csv.reader(sample, delimiter=separator, skipinitialspace=True)]
        named = max(rows, key=known, default=Row(0, []))
        if known(named):
            return known(named), len(named.cells)
        width = _usual_width(rows)
        evenness = sum(len(row.cells) == width for row in rows) / len(rows) if width > 1 else 0
        return 0, evenness if evenness > 0.75 else 0

    # The unit separator, which nobody types, stands for "one column" and so wins every tie.
    return max("\x1f" + _SEPARATORS, key=merit)


def _quotes_are_balanced(source: Source, separator: str) -> bool:
    try:
        deque(csv.reader(source.lines(), delimiter=separator, strict=True), maxlen=0)
    except csv.Error:
        return False
    return True


def _parse(source: Source, separator: str, *, quoted: bool, padded: bool) -> Iterator[tuple[int, list[str]]]:
    quoting: Final = csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE
    reader = csv.reader(source.lines(), delimiter=separator, quoting=quoting, strict=True, skipinitialspace=padded)
    line = 1
    try:
        for cells in reader:
            yield line, cells
            line = reader.line_num + 1
    except csv.Error:
        raise source.error(
            'a quotation mark (") opens a cell but does not close it. Put the whole cell in quotation marks '
            "and double those inside it, or save the file as XLSX.",
            line,
        ) from None


def _workbook_rows(source: Source, known: Callable[[Row], int]) -> Iterator[Row]:
    from openpyxl import load_workbook

    def rows_of(name: str) -> Iterator[Row]:
        sheet = workbook[name]
        # Some programs store wrong dimensions, which would cut the sheet short.
        sheet.reset_dimensions()
        values = enumerate(sheet.iter_rows(values_only=True), 1)
        return _filled((line, [_cell_text(value) for value in row]) for line, row in values)

    with source.open() as file:
        try:
            with warnings.catch_warnings(action="ignore"):
                workbook = load_workbook(file, read_only=True, data_only=True)
            tops = {sheet.title: list(islice(rows_of(sheet.title), _ROWS_EXAMINED)) for sheet in workbook.worksheets}
            filled = [name for name, top in tops.items() if top]
            if filled:
                chosen = max(filled, key=lambda name: max(map(known, tops[name])))
                if len(filled) > 1:
                    source.note(f"only the sheet “{chosen}” was read.")
                yield from rows_of(chosen)
        except (zipfile.BadZipFile, KeyError, ValueError, SyntaxError, OSError):
            raise source.error("this is not an XLSX workbook, or it is damaged.") from None


def _cell_text(value: object) -> str:
    if isinstance(value, str):
        if "_x" not in value:
            return value
        from openpyxl.utils.escape import unescape

        return unescape(value)
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, datetime.datetime):
        return value.isoformat(" ").removesuffix(" 00:00:00")
    return "" if value is None else str(value)


def guard(cell: str) -> str:
    # An apostrophe makes a spreadsheet show a formula as text. It also keeps leading space, which offsets count.
    return f"'{cell}" if _NEEDS_GUARD.match(cell) else cell


def unguard(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _NEEDS_GUARD.match(cell, 1) else cell
