"""Tables: a row for each item or, as Goldsmith writes them, a row for each mention."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain

from msgspec.structs import replace

from corpus.documents import Answers, Document, Mention
from corpus.errors import InputError, excerpt
from corpus.files import Source
from corpus.formats.checks import Record, fitted
from corpus.identifiers import split_ids
from corpus.sheets import Row, column_name, read_sheet

# For each field of an item, the column names that mean it, best first.
FIELDS = {
    "id": ("id", "pmid", "pubmedid", "itemid", "docid", "documentid", "queryid", "qid", "identifier"),
    "text": ("text", "title", "articletitle", "titles", "texts", "sentence", "query", "abstract", "abstracts"),
    "group": ("group", "searchterm", "topic"),
    "genre": ("genre",),
    "split": ("split", "partition"),
    "voters": ("voters",),
}
_MENTION_COLUMNS = ("annotator", "mention", "label", "concepts", "spans", "score", "votes", "names")
_KNOWN = frozenset(chain(_MENTION_COLUMNS, *FIELDS.values()))
_DETAILS = ("group", "genre", "split", "voters")
# What a spreadsheet would run as a formula, behind any apostrophes that already guard it.
_FORMULA = re.compile(r"'*\s*[=+\-@]")

# A field's column, by name or by number from 1. An empty string means that the table has none.
Columns = dict[str, str]


@dataclass(frozen=True)
class Table:
    names: list[str]
    rows: Iterator[Row]
    columns: dict[str, int]
    header_was_found: bool


def claims(source: Source, opening: list[str]) -> bool:
    if source.extension in {".csv", ".tsv", ".tab"}:
        return True
    # Cells pasted from a spreadsheet, or saved by it as text, are joined by tabs.
    headers = ([column_name(cell) for cell in re.split(r"[\t,;]", line)] for line in opening)
    return all("\t" in line for line in opening) or any(len(_KNOWN.intersection(cells)) > 1 for cells in headers)


def open_table(source: Source, chosen: Columns, *, has_header: bool = False) -> Table:
    """Open the table, and settle each field's column: the chosen one, or else the likeliest."""
    wanted = {column_name(name) for name in chosen.values() if not name.isdigit()} - {""}
    sheet = read_sheet(source, (_KNOWN | wanted).__contains__)
    header = sheet.header or (next(sheet.rows, None) if has_header else None)
    first = next(sheet.rows, None)
    if first is None:
        raise source.error("it holds no texts.")
    names = header.cells if header else [f"Column {number}" for number in range(1, len(first.cells) + 1)]
    keys = [column_name(name) for name in names]
    columns = {}
    for field, likely in FIELDS.items():
        if field not in chosen:
            if found := [keys.index(key) for key in likely if key in keys]:
                columns[field] = found[0]
        elif column_name(name := chosen[field]) in keys and name and not name.isdigit():
            columns[field] = keys.index(column_name(name))
        elif name.isdecimal() and 1 <= int(name) <= len(names):
            columns[field] = int(name) - 1
        elif name:
            raise source.error(f"it has no column {excerpt(name)}. Its columns are: {', '.join(names)}.")
    if len(names) == 1:
        columns.setdefault("text", 0)
    return Table(names, chain([first], sheet.rows), columns, sheet.header is not None)


def read(source: Source, chosen: Columns | None = None, *, has_header: bool = False) -> Iterator[Record]:
    table = open_table(source, chosen or {}, has_header=has_header)
    if "text" not in table.columns:
        raise source.error("it is not clear which column holds the text. Head it “text”, or choose it.")
    keys = [column_name(name) for name in table.names]
    mention_columns = {key: keys.index(key) for key in _MENTION_COLUMNS if key in keys}
    rows = _no_wider_than_header(table, source)
    if {"annotator", "mention"} <= mention_columns.keys():
        yield from _read_mention_rows(rows, table.columns, mention_columns, source)
        return
    for row in rows:
        if row.cell(table.columns["text"]):
            document = _document(row, table.columns, {})
            if "id" in table.columns and not document.id:
                # A bare number could pass for a PMID.
                document = replace(document, id=f"row-{row.line}")
                source.note(f"this row has no id, and was given “{document.id}”.", row.line)
            yield row.line, document
        else:
            source.note("this row has no text, and was left out.", row.line)


def _no_wider_than_header(table: Table, source: Source) -> Iterator[Row]:
    for row in table.rows:
        # In a delimited file this is the mark of an unquoted separator, which would cut a text short.
        if len(row.cells) > len(table.names) and not source.is_workbook:
            raise source.error(
                f"this row has {len(row.cells)} cells but the table has {len(table.names)} columns. "
                "Put quotation marks around a text that holds the separator, and name every column.",
                row.line,
            )
        yield row


def _document(row: Row, columns: dict[str, int], answers: Answers) -> Document:
    cells = {field: value for field in _DETAILS if (value := row.cell(columns.get(field)))}
    meta: dict[str, object] = dict(cells)
    if re.fullmatch(r"\d{1,9}", cells.get("voters", "")):
        meta["voters"] = int(cells["voters"])
    return Document(row.cell(columns.get("id")), row.cell(columns["text"]), meta, answers)


def _read_mention_rows(
    rows: Iterable[Row], columns: dict[str, int], mention_columns: dict[str, int], source: Source
) -> Iterator[Record]:
    # Sorting in a spreadsheet scatters an item's rows, so they are gathered first.
    items: dict[tuple[str, str], tuple[Row, Answers]] = {}
    for line, guarded in rows:
        row = Row(line, [unguard(cell) for cell in guarded])
        if not (text := row.cell(columns["text"])):
            source.note("this row has no text, and was left out.", line)
            continue
        _, answers = items.setdefault((row.cell(columns.get("id")), text), (row, {}))
        try:
            _add_mention(answers, {name: row.cell(mention_columns.get(name)) for name in _MENTION_COLUMNS}, text)
        except InputError as error:
            raise source.error(f"{error}.", line) from None
    for row, answers in items.values():
        yield row.line, _document(row, columns, answers)


def _add_mention(answers: Answers, cells: dict[str, str], text: str) -> None:
    has_mention = cells["mention"] or cells["concepts"] or cells["spans"]
    if not cells["annotator"]:
        if has_mention:
            raise InputError("this mention has no annotator")
        return
    mentions = answers.setdefault(cells["annotator"], [])
    if not has_mention:
        return
    try:
        pairs = (span.split("..") for span in cells["spans"].split("|") if span)
        spans = tuple((int(start), int(end)) for start, end in pairs)
        score = float(cells["score"].replace(",", ".")) if cells["score"] else None
        votes = int(cells["votes"]) if cells["votes"] else None
    except ValueError:
        raise InputError("spans must look like 0..6|19..25, and a score and votes must be numbers") from None
    names = tuple(cells["names"].split("|")) if cells["names"] else ()
    mention = Mention(cells["mention"], spans, cells["label"], split_ids(cells["concepts"]), {}, score, votes, names)
    mentions.append(fitted(mention, text) if spans else mention)


def guard(cell: str) -> str:
    # An apostrophe makes a spreadsheet show a formula as text. It also keeps leading space, which offsets count.
    return f"'{cell}" if _FORMULA.match(cell) or cell.lstrip("'")[:1].isspace() else cell


def unguard(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and guard(cell[1:]) == cell else cell


def write(documents: Iterable[Document], left_out: Counter[str], separator: str = ",") -> Iterator[bytes]:
    buffer = io.StringIO()
    writer = csv.writer(buffer, delimiter=separator)
    # Without the byte-order mark, Excel reads UTF-8 as its local code page.
    yield separator.join(["id", "text", *_DETAILS, *_MENTION_COLUMNS]).encode("utf-8-sig") + b"\r\n"
    for document in documents:
        left_out["further details of items"] += bool(document.meta.keys() - _DETAILS)
        details = [str(document.meta.get(field, "")) for field in _DETAILS]
        item = [guard(cell) for cell in (document.id, document.text, *details)]
        writer.writerows(item + [guard(cell) for cell in cells] for cells in _mention_rows(document, left_out))
        yield buffer.getvalue().encode()
        buffer.seek(0)
        buffer.truncate()


def _mention_rows(document: Document, left_out: Counter[str]) -> Iterator[list[str]]:
    blanks = [""] * (len(_MENTION_COLUMNS) - 1)
    for annotator, mentions in (document.annotations or {"": []}).items():
        if not mentions:
            yield [annotator, *blanks]
        for mention in mentions:
            left_out["attributes"] += bool(mention.attributes)
            # Excel would turn "4-12" into a date and "4:12" into a time.
            spans = "|".join(f"{start}..{end}" for start, end in mention.spans)
            names = "|".join(mention.names)
            numbers = ["" if number is None else str(number) for number in (mention.score, mention.votes)]
            yield [annotator, mention.text, mention.label, "|".join(mention.concepts), spans, *numbers, names]
