"""Writing tables, with a row for each mention. An annotator who found nothing has one empty row."""

import csv
import io
from collections import Counter
from collections.abc import Iterable, Iterator
from tempfile import TemporaryFile

import msgspec

from corpus.documents import Document
from corpus.errors import InputError
from corpus.files import blocks_of
from corpus.formats.table import DETAILS
from corpus.sheets import guard, unguard

_MENTION_COLUMNS = ["annotator", "mention", "label", "concepts", "names", "spans", "attributes", "score", "votes"]
_HEADER = ["id", "text", *("source_document" if field == "source" else field for field in DETAILS), *_MENTION_COLUMNS]
_EXCEL_CHARACTERS, _EXCEL_ROWS = 32_767, 1_048_576


def _rows(document: Document, left_out: Counter[str]) -> Iterator[list[str]]:
    left_out["further details of items"] += bool(document.meta.keys() - DETAILS - {"title_length"})
    left_out["the place where a title ends"] += "title_length" in document.meta
    item = [document.id, document.text, *(str(document.meta.get(field, "")) for field in DETAILS)]
    for annotator, mentions in (document.annotations or {"": []}).items():
        if not mentions:
            yield [*item, annotator, *[""] * (len(_MENTION_COLUMNS) - 1)]
        for mention in mentions:
            # Excel would turn "4-12" into a date and "4:12" into a time.
            spans = "|".join(f"{start}..{end}" for start, end in mention.spans)
            attributes = msgspec.json.encode(mention.attributes).decode() if mention.attributes else ""
            numbers = ["" if number is None else str(number) for number in (mention.score, mention.votes)]
            lists = ["|".join(mention.concepts), "|".join(mention.names)]
            yield [*item, annotator, mention.text, mention.label, *lists, spans, attributes, *numbers]


def write_delimited(documents: Iterable[Document], left_out: Counter[str], separator: str = ",") -> Iterator[bytes]:
    buffer = io.StringIO()
    writer = csv.writer(buffer, delimiter=separator)
    # Without the byte-order mark, Excel reads UTF-8 as its local code page.
    yield separator.join(_HEADER).encode("utf-8-sig") + b"\r\n"
    for document in documents:
        writer.writerows([cell and guard(cell) for cell in row] for row in _rows(document, left_out))
        yield buffer.getvalue().encode()
        buffer.seek(0)
        buffer.truncate()


def write_workbook(documents: Iterable[Document], left_out: Counter[str]) -> Iterator[bytes]:
    from xlsxwriter import Workbook

    with TemporaryFile() as file:
        with Workbook(file, {"constant_memory": True}) as workbook:
            sheet = workbook.add_worksheet("Mentions")
            sheet.freeze_panes(1, 0)
            sheet.set_column(1, 1, 60)
            sheet.write_row(0, 0, _HEADER, workbook.add_format({"bold": True}))
            for line, row in enumerate((row for document in documents for row in _rows(document, left_out)), 1):
                if line >= _EXCEL_ROWS or max(map(len, row)) >= _EXCEL_CHARACTERS:
                    limits = f"{_EXCEL_ROWS:,} rows, and {_EXCEL_CHARACTERS:,} characters in a cell"
                    raise InputError(f"A workbook holds at most {limits}, which item {row[0]} passes. Write CSV.")
                # A cell typed as text is never a formula, so it needs a guard only where a reader would change it.
                for column, cell in enumerate(row):
                    if cell:
                        sheet.write_string(
                            line, column, cell if unguard(cell) == cell == cell.lstrip() else guard(cell)
                        )
        file.seek(0)
        yield from blocks_of(file)
