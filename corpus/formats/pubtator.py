"""PubTator: a title line, an abstract line, and a line for each mention."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

import msgspec

from corpus.documents import Document, Mention
from corpus.errors import InputError, excerpt
from corpus.files import Source
from corpus.formats.checks import WITHOUT_A_SPAN, Record, fitted
from corpus.identifiers import split_ids

# The format has no place for an annotator's name.
ANNOTATOR = "pubtator"
_PASSAGE = re.compile(r"([^|\t]+)\|([ta])\|(.*)", re.DOTALL)
_BREAKS = str.maketrans("\t\r\n", "   ")


@dataclass
class _Article:
    line: int
    id: str
    title: str
    abstract: str = ""
    mentions: list[tuple[int, Mention]] = field(default_factory=list)


def claims(source: Source, opening: list[str]) -> bool:
    return source.extension == ".pubtator" or any(
        (found := _PASSAGE.match(line)) and found[2] == "t" for line in opening
    )


def read(source: Source) -> Iterator[Record]:
    for article in _articles(source):
        # Offsets run over the title, one character, and the abstract.
        text = f"{article.title} {article.abstract}" if article.abstract else article.title
        meta = {"title_length": len(article.title)} if article.abstract else {}
        mentions = []
        for line, mention in article.mentions:
            try:
                mentions.append(fitted(mention, text))
            except InputError as error:
                source.note(f"{error}. The mention was kept without its span.", line)
                mentions.append(msgspec.structs.replace(mention, spans=()))
        yield article.line, Document(article.id, text, meta, {ANNOTATOR: mentions})


def _articles(source: Source) -> Iterator[_Article]:
    article = None
    relations = 0
    for number, line in enumerate(source.lines(), 1):
        if line.isspace():
            continue
        line = line.rstrip("\r\n")
        passage = _PASSAGE.match(line)
        cells = line.split("\t")
        if passage and passage[2] == "t":
            if article:
                yield article
            article = _Article(number, passage[1].strip(), passage[3])
        elif not passage and len(cells) < 4:
            source.note(f"{excerpt(line)} is no title, abstract or mention, and was left out.", number)
        elif article is None or (passage[1] if passage else cells[0]).strip() != article.id:
            raise source.error("this line does not follow the title (“id|t|…”) with its id.", number)
        elif passage:
            article.abstract = f"{article.abstract} {passage[3]}" if article.abstract else passage[3]
        elif re.fullmatch(r"\d{1,9} \d{1,9}", f"{cells[1].strip()} {cells[2].strip()}"):
            label, ids = [*cells[4:], "", ""][:2]
            spans = ((int(cells[1]), int(cells[2])),)
            article.mentions.append((number, Mention(cells[3], spans, label.strip(), split_ids(ids))))
        elif cells[1].strip().lstrip("-").isdigit():
            raise source.error("a mention needs a start and an end that are whole numbers.", number)
        else:
            relations += 1
    if article:
        yield article
    if relations:
        source.note(f"{relations:,} relation(s) were not read.")


def write(documents: Iterable[Document], left_out: Counter[str]) -> Iterator[bytes]:
    for document in documents:
        if len(document.annotations) > 1:
            raise InputError("PubTator holds one annotator. Write JSON Lines or CSV, or form a consensus first.")
        if re.search(r"[|\t\r\n]", document.id):
            raise InputError(f"PubTator cannot hold the id {excerpt(document.id)}. Write JSON Lines or CSV.")
        text = document.text.translate(_BREAKS)
        left_out["line breaks and tabs (written as spaces)"] += text != document.text
        left_out["groups, splits and other details of items"] += bool(document.meta.keys() - {"title_length"})
        cut = title_length(document)
        lines = [f"{document.id}|t|{text[:cut]}", f"{document.id}|a|{text[cut + 1 :]}"]
        for mention in (mention for mentions in document.annotations.values() for mention in mentions):
            if not mention.spans:
                left_out[WITHOUT_A_SPAN] += 1
                continue
            left_out["gaps within discontinuous mentions"] += len(mention.spans) > 1
            left_out["scores, votes and attributes"] += bool(mention.attributes or mention.score or mention.votes)
            start, end = mention.spans[0][0], mention.spans[-1][1]
            cells = (document.id, str(start), str(end), text[start:end], mention.label, "|".join(mention.concepts))
            lines.append("\t".join(cell.translate(_BREAKS) for cell in cells))
        yield ("\n".join(lines) + "\n\n").encode()


def title_length(document: Document) -> int:
    """Where the title ends: at the end of the text, unless the document has an abstract."""
    length = document.meta.get("title_length")
    if isinstance(length, int) and length >= 0 and document.text[length : length + 1].isspace():
        return length
    return len(document.text)
