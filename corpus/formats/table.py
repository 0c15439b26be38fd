"""Reading tables: a row for each item, or a row for each mention or concept."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, groupby, islice
from typing import TypeVar

import msgspec

from corpus.documents import Document, Mention, Span
from corpus.errors import InputError, excerpt
from corpus.files import Source
from corpus.formats.checks import Record, gathered
from corpus.formats.citations import citation
from corpus.identifiers import IdCheck, are_ids, looks_like_ids, split_ids
from corpus.offsets import placed
from corpus.sheets import Row, column_name, read_sheet, unguard

T = TypeVar("T")

ANNOTATOR = "table"
_ABSTRACTS = ("abstract", "abstracts", "abstractnote", "ab")
# For each field, the column names that mean it, best first.
FIELDS = {
    "id": (
        "id",
        "item",
        "itemid",
        "sentenceid",
        "queryid",
        "qid",
        "pmid",
        "pubmedid",
        "docid",
        "documentid",
        "identifier",
    ),
    "text": (
        "text",
        "sentence",
        "query",
        "title",
        "articletitle",
        "titles",
        "texts",
        "sentences",
        "queries",
        *_ABSTRACTS,
    ),
    "abstract": _ABSTRACTS,
    "group": ("group", "searchterm", "topic"),
    "genre": ("genre",),
    "split": ("split", "partition"),
    "source": ("sourcedocument",),
    "voters": ("voters",),
}
MENTION_FIELDS = {
    "annotator": ("annotator",),
    "mention": ("mention",),
    "label": ("label",),
    "concepts": ("conceptid", "conceptids", "conceptcode", "concepts", "concept", "cui", "cuis"),
    "names": ("names",),
    "spans": ("spans",),
    "start": ("start",),
    "end": ("end",),
    "cluster": ("cluster", "clusterid"),
    "attributes": ("attributes",),
    "score": ("score",),
    "votes": ("votes",),
}
# These may hold names instead of ids.
_IDS_OR_NAMES = ("concept", "concepts")
# These mean a concept only in a table that is not one of texts.
_CODES = ("code", "codes", "id")
_WORDS = re.compile(r"[^|+]*\w\s+\w.*|[^\W\d_]?[a-zà-ÿ'’-]+", re.DOTALL)
_MAY_BE_A_CODE = re.compile(r"[A-Z]+\d[\w.]*")
_NUMBERS = ("spans", "start", "end", "score", "votes")
# How R, pandas, databases and spreadsheets write that there is no number.
_MISSING = frozenset({"na", "n/a", "#n/a", "nan", "null"})
DETAILS = ("group", "genre", "split", "source", "voters")
TEXT_NAMES = frozenset(FIELDS["text"]) | {"mention", "concept", "concepts", "cui"}
_KNOWN = frozenset(chain(*FIELDS.values(), *MENTION_FIELDS.values())) - {"start", "end", "ab", "score", "names"}
_decode_attributes = msgspec.json.Decoder(dict[str, object]).decode

# A field's column, by name or by number from 1. An empty string means that the table has none.
Columns = dict[str, str]


@dataclass(frozen=True)
class Table:
    names: list[str]
    rows: Iterator[Row]
    columns: dict[str, int]
    header_was_found: bool
    is_padded: bool

    @property
    def has_mentions(self) -> bool:
        return "mention" in self.columns or "concepts" in self.columns

    @property
    def has_offsets(self) -> bool:
        return self.has_mentions and ("spans" in self.columns or "start" in self.columns)


def is_tabular(source: Source) -> bool:
    # Cells pasted from a spreadsheet, or saved by it as text, are joined by tabs.
    return source.is_workbook or source.extension in {".csv", ".tsv", ".tab"} or "\t" in source.opening(1)[0]


def claims(source: Source) -> bool:
    if source.is_workbook or source.extension in {".csv", ".tsv", ".tab"}:
        return True
    opening = source.opening()
    headers = ([column_name(cell) for cell in re.split(r"[\t,;|]", line)] for line in opening)
    return all("\t" in line for line in opening) or any(len(_KNOWN.intersection(cells)) > 1 for cells in headers)


def open_table(source: Source, chosen: Columns, *, has_header: bool = False) -> Table:
    """Open the table, and settle each field's column: the chosen one, or else the likeliest."""
    table = _open(source, chosen, has_header=has_header, padded=True)
    if table.has_offsets:
        # Offsets count the spaces that begin a text, unless the header shows that every separator has some.
        exact = _open(Source(source.path, source.name), chosen, has_header=has_header, padded=False)
        return table if exact.is_padded else exact
    return table


def _open(source: Source, chosen: Columns, *, has_header: bool, padded: bool) -> Table:
    wanted = {column_name(name) for name in chosen.values() if not name.isdigit()} - {""}
    sheet = read_sheet(source, (_KNOWN | wanted).__contains__, padded=padded)
    header = sheet.header or (next(sheet.rows, None) if has_header else None)
    top = list(islice(sheet.rows, 20))
    if not top:
        raise source.error("it holds no texts.")
    names = header.cells if header else [f"Column {number}" for number in range(1, len(top[0].cells) + 1)]
    keys = [column_name(name) for name in names]

    columns = {}
    for field, likely in (FIELDS | MENTION_FIELDS).items():
        if field not in chosen:
            if found := [keys.index(key) for key in likely if key in keys]:
                columns[field] = found[0]
        elif column_name(name := chosen[field]) in keys and name and not name.isdigit():
            columns[field] = keys.index(column_name(name))
        elif name.isdecimal() and 1 <= int(name) <= len(names):
            columns[field] = int(name) - 1
        elif name:
            raise source.error(f"it has no column {excerpt(name)}. Its columns are: {', '.join(names)}.")
    if "concepts" not in columns and "concepts" not in chosen:
        columns |= _code_column(keys, columns, chosen)
    # Only a title has an abstract after it, and someone who names the text's column means that column alone.
    is_title = "text" in columns and "text" not in chosen and "title" in keys[columns["text"]]
    if ("abstract" not in chosen and not is_title) or columns.get("abstract") == columns.get("text"):
        columns.pop("abstract", None)
    if len(names) == 1:
        columns.setdefault("text", 0)
    elif not header and not chosen and len(names) == 2 and all(re.fullmatch(r"\S*\d\S*", row.cells[0]) for row in top):
        columns = {"id": 0, "concepts" if all(looks_like_ids(row.cell(1)) for row in top) else "text": 1}
    is_padded = header is not None and any(cell.startswith(" ") for cell in header.untouched[1:])
    return Table(names, chain(top, sheet.rows), columns, sheet.header is not None, is_padded)


def _code_column(keys: list[str], columns: dict[str, int], chosen: Columns) -> dict[str, int]:
    """In `item,code` and `item,id`, the first is the item and the second its concept."""
    if "text" in columns and columns.keys().isdisjoint({"mention", "cluster", "spans"}):
        return {}
    items = [keys.index(key) for key in FIELDS["id"] if key in keys and key != "id"]
    item = items[0] if items and "id" not in chosen else columns.get("id")
    # Beside a mention, `id` is as likely to be the mention's own.
    codes = [keys.index(key) for key in _CODES if key in keys and (key != "id" or "mention" not in columns)]
    codes = [column for column in codes if column != item]
    return {"id": item, "concepts": codes[0]} if codes and item is not None else {}


def read(
    source: Source, chosen: Columns | None = None, *, has_header: bool = False, is_id: IdCheck | None = None
) -> Iterator[Record]:
    table = open_table(source, chosen or {}, has_header=has_header)
    if "text" not in table.columns and not (table.has_mentions and "id" in table.columns):
        raise source.error("it is not clear which column holds the text. Head it “text”, or choose it.")
    # Sorting in a spreadsheet scatters an item's rows.
    return gathered(_mention_rows(table, source, is_id), source) if table.has_mentions else _item_rows(table, source)


def _rows(table: Table, source: Source) -> Iterator[Row]:
    for row in table.rows:
        # In a delimited file this is the mark of an unquoted separator, which would cut a text short.
        if len(row.cells) > len(table.names) and not source.is_workbook:
            raise source.error(
                f"this row has {len(row.cells)} cells but the table has {len(table.names)} columns. "
                "Put quotation marks around a text that holds the separator, and name every column.",
                row.line,
            )
        yield row


def _document(row: Row, columns: dict[str, int], source: Source) -> Document:
    meta: dict[str, str | int] = {field: value for field in DETAILS if (value := row.cell(columns.get(field)))}
    if re.fullmatch(r"\d{1,9}", str(meta.get("voters"))):
        meta["voters"] = int(meta["voters"])
    key, abstract = row.cell(columns.get("id")), row.cell(columns.get("abstract"))
    if "id" in columns and not key:
        # A bare number could pass for a PMID.
        source.note(f"this row has no id, and was given “{(key := f'row-{row.line}')}”.", row.line)
    # R writes a missing value as NA.
    return citation(key, row.cell(columns.get("text")), "" if abstract == "NA" else abstract, **meta)


def _item_rows(table: Table, source: Source) -> Iterator[Record]:
    for row in _rows(table, source):
        if row.cell(table.columns["text"]) or row.cell(table.columns.get("abstract")):
            yield row.line, _document(row, table.columns, source)
        else:
            source.note("this row has no text, and was left out.", row.line)


def _as_written(row: Row, table: Table) -> Row:
    cells = list(row.cells)
    has_span = any(row.cell(table.columns.get(field)) for field in ("spans", "start"))
    counted = ("text", "abstract", "mention") if has_span else ("text", "abstract")
    for column in (table.columns.get(field) for field in counted if table.has_offsets):
        if column is not None and row.cell(column):
            cells[column] = row.untouched[column]
    return Row(row.line, [unguard(cell) for cell in cells])


def _mention_rows(table: Table, source: Source, is_id: IdCheck | None) -> Iterator[Record]:
    columns = table.columns
    doubtful = ""
    rows = (_as_written(row, table) for row in _rows(table, source))
    for (key, text), same in groupby(rows, lambda row: (row.cell(columns.get("id")), row.cell(columns.get("text")))):
        first = next(same)
        if not key and not text:
            raise source.error(
                "this row has neither an id nor a text. Repeat them on each of an item's rows.", first.line
            )
        document = _document(first, columns, source)
        for annotator, found in _answers(chain([first], same), table, source, is_id).items():
            document.annotations[annotator] = _placed(found, document.text, source)
            if not doubtful and "mention" not in columns:
                doubtful = next((m.text for m in found.values() if _MAY_BE_A_CODE.fullmatch(m.text)), "")
        yield first.line, document
    if doubtful:
        source.note(
            f"values such as {excerpt(doubtful)} were read as names, because no vocabulary in use has them as ids. "
            "If they are ids, head their column “concept_id”."
        )


def _placed(by_line: dict[int, Mention], text: str, source: Source) -> list[Mention]:
    lines = list(by_line)
    return placed(list(by_line.values()), text, lambda why, place: source.note(why, lines[place]))


def _answers(rows: Iterable[Row], table: Table, source: Source, is_id: IdCheck | None) -> dict[str, dict[int, Mention]]:
    """Each annotator's mentions, by their lines."""
    answers: dict[str, dict[int, Mention]] = {}
    for row in rows:
        cells = {field: row.cell(table.columns.get(field)) for field in MENTION_FIELDS}
        cells |= {field: "" for field in _NUMBERS if cells[field].lower() in _MISSING}
        annotator = cells["annotator"] if "annotator" in table.columns else ANNOTATOR
        if annotator:
            answers.setdefault(annotator, {})
        if not any(cells[field] for field in ("mention", "concepts", "spans", "start")):
            continue
        if not annotator:
            raise source.error("this mention has no annotator.", row.line)
        if not any(cells[field] for field in ("mention", "spans", "start")) and _is_name(
            cells["concepts"], table, is_id
        ):
            cells |= {"mention": cells["concepts"], "concepts": ""}
        if cells["cluster"] and not cells["concepts"]:
            source.note(f"{excerpt(cells['mention'])} is not a concept's id, so it joins no cluster.", row.line)
        try:
            answers[annotator][row.line] = _mention(cells)
        except InputError as error:
            raise source.error(str(error), row.line) from None
    return answers


def _is_name(cell: str, table: Table, is_id: IdCheck | None) -> bool:
    if column_name(table.names[table.columns["concepts"]]) not in _IDS_OR_NAMES or are_ids(cell, is_id):
        return False
    # Clusters are made of ids, and names have their own column if there is one for mentions.
    return table.columns.keys().isdisjoint({"cluster", "mention"}) or bool(_WORDS.fullmatch(cell))


def _mention(cells: dict[str, str]) -> Mention:
    def value(field: str, read: Callable[[str], T], expected: str) -> T:
        try:
            return read(cells[field])
        except (ValueError, RecursionError):
            raise InputError(f"the {field} must be {expected}, and not {excerpt(cells[field])}.") from None

    spans = value("spans", _spans, "like 0..6|19..25")
    if cells["start"] and not spans:
        spans = ((value("start", _whole, "a whole number"), value("end", _whole, "a whole number")),)
    score = value("score", lambda cell: float(cell.replace(",", ".")), "a number") if cells["score"] else None
    votes = value("votes", _whole, "a whole number") if cells["votes"] else None
    attributes = value("attributes", _decode_attributes, "a JSON object") if cells["attributes"] else {}
    attributes |= {"cluster": cells["cluster"]} if cells["cluster"] else {}
    names = tuple(cells["names"].split("|")) if cells["names"] else ()
    concepts = split_ids(cells["concepts"])
    return Mention(cells["mention"], spans, cells["label"], concepts, attributes, score, votes, names)


def _whole(cell: str) -> int:
    # pandas writes 12 as 12.0 in a column that has gaps.
    return int(cell.removesuffix(".0").removesuffix(",0"))


def _spans(cell: str) -> tuple[Span, ...]:
    return tuple((int(start), int(end)) for start, end in (span.split("..") for span in cell.split("|") if span))
