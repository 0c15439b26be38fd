"""CoNLL: a token on each line, perhaps with its offsets, and its IOB, IOBES or BILOU tag last."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

from corpus.documents import Document, Mention, Span
from corpus.errors import InputError, excerpt
from corpus.files import Source
from corpus.formats.checks import OVERLAPPING, WITHOUT_A_SPAN, Record, only_annotator
from corpus.identifiers import looks_like_ids
from corpus.limits import ITEM_CHARACTERS
from corpus.sentences import sentences

ANNOTATOR = "conll"
_TAG = re.compile(r"O|([BIESLU])(?:[-_](.+))?")
_BOUNDARY = re.compile(r"-DOCSTART-|#\s*(?:doc_id|newdoc id)\s*=(.*)|#\s*newdoc\s*$")
_TOKEN = re.compile(r"\w+|\S")


class _Token(NamedTuple):
    line: int
    word: str
    start: int | None
    tag: re.Match[str]
    opens_sentence: bool


def _cells(line: str) -> list[str]:
    return [cell.strip() for cell in line.strip().split("\t")] if "\t" in line.strip() else line.split()


def _is_comment(line: str) -> bool:
    return line.startswith("#") and not (len(cells := _cells(line)) > 1 and _TAG.fullmatch(cells[-1]))


def claims(source: Source) -> bool:
    if source.extension in {".conll", ".iob", ".bio", ".iob2"}:
        return True
    rows = [_cells(line) for line in source.opening(30) if not _BOUNDARY.match(line) and not _is_comment(line)]
    is_tagged = all(1 < len(row) == len(rows[0]) and " " not in row[0] and _TAG.fullmatch(row[-1]) for row in rows)
    return is_tagged and any(row[-1] == "O" for row in rows)


def read(source: Source) -> Iterator[Record]:
    # In a file that marks no documents, each sentence is one.
    has_documents = any(map(_BOUNDARY.match, source.opening(30)))
    key, after_blank = "", True
    tokens: list[_Token] = []
    for number, line in enumerate(source.lines(), 1):
        boundary = _BOUNDARY.match(line)
        if tokens and (boundary or (line.isspace() and not has_documents)):
            yield tokens[0].line, _document(key, tokens, source)
            key, tokens = "", []
        if boundary or line.isspace():
            key, after_blank = (boundary[1] or "").strip() if boundary else key, True
        elif not _is_comment(line):
            word, *middle, last = cells if len(cells := _cells(line)) > 1 else [line, ""]
            if not (tag := _TAG.fullmatch(last)):
                raise source.error(f"{excerpt(line.strip())} does not end in a tag such as O or B-Disease.", number)
            has_offsets = len(middle) == 2 and all(re.fullmatch(r"\d{1,9}", cell) for cell in middle)
            start = int(middle[0]) if has_offsets and int(middle[1]) - int(middle[0]) == len(word) else None
            tokens.append(_Token(number, word, start, tag, after_blank))
            after_blank = False
    if tokens:
        yield tokens[0].line, _document(key, tokens, source)


def _document(key: str, tokens: list[_Token], source: Source) -> Document:
    starts = [token.start for token in tokens if token.start is not None]
    ascending = all(a + len(token.word) <= b for (a, b), token in zip(pairwise(starts), tokens, strict=False))
    is_placed = len(starts) == len(tokens) and ascending and starts[-1] < ITEM_CHARACTERS
    pieces, length, is_open = [], 0, False
    found: list[tuple[int, int, str]] = []
    for token in tokens:
        gap = (
            " " * ((token.start or 0) - length) if is_placed else ("\n" if token.opens_sentence else " ") * bool(length)
        )
        pieces += [gap, token.word]
        start = length + len(gap)
        length = start + len(token.word)
        prefix, label = token.tag[1], token.tag[2] or ""
        if prefix and is_open and prefix in "IEL" and found[-1][2] == label and not token.opens_sentence:
            found[-1] = (found[-1][0], length, label)
        elif prefix:
            found.append((start, length, label))
        is_open = prefix in ("B", "I")
    text = "".join(pieces)
    mentions = [
        Mention(text[start:end], ((start, end),), *(("", (label,)) if looks_like_ids(label) else (label, ())))
        for start, end, label in found
    ]
    return Document(key, text, {}, {ANNOTATOR: mentions})


def write(documents: Iterable[Document], left_out: Counter[str]) -> Iterator[bytes]:
    for document in documents:
        text = document.text
        if not text.strip() or re.search(r"[\r\n]", document.id):
            raise InputError(f"CoNLL needs a text, and an id on one line, which {excerpt(document.id)} lacks.")
        left_out["groups, splits and other details of items"] += bool(document.meta.keys() - {"title_length"})
        left_out["line breaks and tabs (read back as spaces)"] += bool(re.search(r"[^\S ]", text))
        marked = _flattened(only_annotator(document, "CoNLL"), left_out)
        starts = [start for (start, _), _ in marked]
        # A token never runs across the edge of a mention.
        cuts = sorted({0, len(text), *(edge for span, _ in marked for edge in span)})
        openings = {start for start, _ in sentences(text)}
        lines, previous = [f"# doc_id = {document.id}"], -1
        for token in (token for start, end in pairwise(cuts) for token in _TOKEN.finditer(text, start, end)):
            place = bisect_right(starts, token.start()) - 1
            place = place if place >= 0 and token.start() < marked[place][0][1] else -1
            if token.start() in openings and len(lines) > 1 and (place < 0 or place != previous):
                lines.append("")
            tag = "O" if place < 0 else "-".join(filter(None, ["I" if place == previous else "B", marked[place][1]]))
            lines.append(f"{token[0]}\t{token.start()}\t{token.end()}\t{tag}")
            previous = place
        yield ("\n".join(lines) + "\n\n").encode()


def _flattened(mentions: list[Mention], left_out: Counter[str]) -> list[tuple[Span, str]]:
    """Of mentions that overlap, the first and then the longest is kept."""
    left_out[WITHOUT_A_SPAN] += sum(not mention.spans for mention in mentions)
    kept: list[tuple[Span, str]] = []
    for mention in sorted((m for m in mentions if m.spans), key=lambda m: (m.spans[0][0], -m.spans[-1][1])):
        span = mention.spans[0][0], mention.spans[-1][1]
        if kept and span[0] < kept[-1][0][1]:
            left_out[OVERLAPPING] += 1
            continue
        left_out["gaps within discontinuous mentions"] += len(mention.spans) > 1
        left_out["concept ids, scores, votes and attributes"] += bool(
            mention.concepts or mention.attributes or mention.score or mention.votes
        )
        kept.append((span, "_".join(mention.label.split())))
    return kept
