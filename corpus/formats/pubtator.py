"""PubTator: a title line, an abstract line, and a line for each mention."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from corpus.documents import Document, Mention, title_length
from corpus.errors import InputError, excerpt
from corpus.files import Source
from corpus.formats.checks import WITHOUT_A_SPAN, Record, only_annotator
from corpus.identifiers import split_ids
from corpus.offsets import placed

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


def claims(source: Source) -> bool:
    titles = (found for found in map(_PASSAGE.match, source.opening()) if found and found[2] == "t")
    return source.extension == ".pubtator" or any(titles)


def read(source: Source) -> Iterator[Record]:
    for article in _articles(source):
        yield article.line, _document(article, source)


def _document(article: _Article, source: Source) -> Document:
    def reading(title: str, abstract: str) -> tuple[list[tuple[str, int]], Document]:
        # Offsets run over the title, one character, and the abstract.
        text = f"{title} {abstract}" if abstract else title
        problems: list[tuple[str, int]] = []
        mentions = placed([mention for _, mention in article.mentions], text, lambda *problem: problems.append(problem))
        return problems, Document(
            article.id, text, {"title_length": len(title)} if abstract else {}, {ANNOTATOR: mentions}
        )

    problems, document = reading(article.title, article.abstract)
    # An editor may have added spaces at the ends of the lines, which the offsets then do not count.
    if problems and not (trimmed := reading(article.title.rstrip(), article.abstract.rstrip()))[0]:
        return trimmed[1]
    for problem, place in problems:
        source.note(problem, article.mentions[place][0])
    return document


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
        if re.search(r"[|\t\r\n]", document.id):
            raise InputError(f"PubTator cannot hold the id {excerpt(document.id)}. Write JSON Lines or CSV.")
        text = document.text.translate(_BREAKS)
        left_out["line breaks and tabs (written as spaces)"] += text != document.text
        left_out["groups, splits and other details of items"] += bool(document.meta.keys() - {"title_length"})
        cut = title_length(document) or len(text)
        lines = [f"{document.id}|t|{text[:cut]}", f"{document.id}|a|{text[cut + 1 :]}"]
        for mention in only_annotator(document, "PubTator"):
            if not mention.spans:
                left_out[WITHOUT_A_SPAN] += 1
                continue
            left_out["gaps within discontinuous mentions"] += len(mention.spans) > 1
            left_out["scores, votes and attributes"] += bool(mention.attributes or mention.score or mention.votes)
            start, end = mention.spans[0][0], mention.spans[-1][1]
            cells = (
                document.id,
                str(start),
                str(end),
                text[start:end] or mention.text,
                mention.label,
                "|".join(mention.concepts),
            )
            lines.append("\t".join(cell.translate(_BREAKS) for cell in cells))
        yield ("\n".join(lines) + "\n\n").encode()
