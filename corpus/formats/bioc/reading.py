"""From a BioC article to a document. An offset counts from its passage's, in characters or in bytes."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache
from typing import Any

import msgspec

from corpus.documents import Answers, Document, Mention, Span
from corpus.files import Source
from corpus.formats.bioc.model import Annotation, Article, Passage
from corpus.formats.checks import Record
from corpus.identifiers import split_ids
from corpus.offsets import Convention, in_bytes, placed

ANNOTATOR = "bioc"
_CONCEPT_KEYS = (
    "identifier",
    "mesh",
    "cui",
    "concept_id",
    "conceptid",
    "concept",
    "ncbi gene",
    "ncbi taxonomy",
    "omim",
)
# What an annotation tool notes for itself.
_BOOKKEEPING = {"updated_at", "valid", "normalized", "normalized_id", "database", "biotype", "accession", "name"}
_OWN_KEYS = {*_CONCEPT_KEYS, *_BOOKKEEPING, "type", "annotator", "score", "votes", "concept_names"}


def documents(articles: Iterable[tuple[int, Article]], source: Source) -> Iterator[Record]:
    relations = 0
    for line, article in articles:
        parts = [part for passage in article.passages for part in (passage, *passage.sentences)]
        relations += len(article.relations) + sum(len(part.relations) for part in parts)
        annotations = [*article.annotations, *(annotation for part in parts for annotation in part.annotations)]
        # Some corpora write a relation as an annotation of nothing.
        mentions = [found for found in annotations if found.locations or found.text or _mention(found).concepts]
        relations += len(annotations) - len(mentions)
        yield line, _document(article, mentions, source, line)
    if relations:
        source.note(f"{relations:,} relation(s) were not read.")


class _Layout:
    """The passages' texts end to end, and where each has come to lie."""

    def __init__(self, passages: list[Passage]) -> None:
        parts = (part for passage in passages for part in ([passage] if passage.text else passage.sentences))
        self._parts = sorted(((part.offset, part.text) for part in parts if part.text), key=lambda part: part[0])
        self._offsets = [offset for offset, _ in self._parts]
        self.starts: list[int] = []
        pieces, length, end, earlier = [], 0, 0, ""
        for offset, text in self._parts:
            # After other than ASCII, a gap may be only the difference between bytes and characters.
            gap = offset - end if earlier.isascii() and 0 < offset - end < 100 else int(bool(earlier[-1:].strip()))
            self.starts.append(length + gap)
            pieces += [" " * gap, text]
            length, end, earlier = length + gap + len(text), offset + len(text), text
        self.text = "".join(pieces)

    def convention(self, *, counts_bytes: bool) -> Convention:
        within = cache(lambda place: in_bytes(self._parts[place][1]))

        def convert(span: Span) -> Span:
            place = max(bisect_right(self._offsets, span[0]) - 1, 0)
            start, end = (offset - self._offsets[place] for offset in span)
            start, end = within(place)((start, end)) if counts_bytes else (start, end)
            return (self.starts[place] + start, self.starts[place] + end) if end else (0, 0)

        return convert


def _document(article: Article, annotations: list[Annotation], source: Source, line: int) -> Document:
    layout, key = _Layout(article.passages), str(article.id or "")
    mentions = [_mention(annotation) for annotation in annotations]
    dropped = set()

    def complain(problem: str, place: int) -> None:
        source.note(f"in document {key}, {problem}", line)
        if not mentions[place].text and not mentions[place].concepts:
            dropped.add(place)

    conventions = [layout.convention(counts_bytes=flag) for flag in (False, True)] if layout.text else []
    fitting = placed(mentions, layout.text, complain, next(iter(conventions), None), conventions[1:])
    meta = {name: _decoded(value) for name, value in article.infons.items()}
    named = meta.pop("annotators", None)
    answers: Answers = {str(name): [] for name in named} if isinstance(named, list) else {}
    kept = (annotation for place, annotation in enumerate(annotations) if place not in dropped)
    for annotation, mention in zip(kept, fitting, strict=True):
        given = str(annotation.infons.get("annotator") or ANNOTATOR)
        # TeamTat joins those who agree with commas.
        for name in [given] if given in answers else filter(None, map(str.strip, given.split(","))):
            answers.setdefault(name, []).append(mention)

    title, *rest = article.passages or [Passage(0)]
    if rest and title.text and str(title.infons.get("type")).lower() in ("title", "front") and layout.starts[0] == 0:
        meta["title_length"] = len(title.text.rstrip())
    return Document(key, layout.text, meta, answers if answers or named is not None else {ANNOTATOR: []})


def _decoded(value: Any) -> Any:
    """An infon is text, so Goldsmith writes any other value, and any text that looks like one, as JSON."""
    if isinstance(value, str) and value.startswith("json:"):
        with suppress(msgspec.DecodeError):
            return msgspec.json.decode(value[5:])
    return value


def _mention(annotation: Annotation) -> Mention:
    infons = {name.lower(): value for name, value in annotation.infons.items() if value not in (None, "")}
    ids = next((str(infons[name]) for name in _CONCEPT_KEYS if name in infons), "")
    if re.fullmatch(r"[\w:]+(?: ?[,;] ?[\w:]+)+", ids):
        ids = re.sub("[,;]", "|", ids)
    numbers = {}
    for name, kind in (("score", float), ("votes", int)):
        with suppress(KeyError, ValueError, TypeError):
            numbers[name] = kind(infons[name])
    return Mention(
        annotation.text or "",
        tuple((where.offset, where.offset + where.length) for where in annotation.locations),
        str(infons.get("type", "")),
        # TeamTat leaves a bare prefix where no concept was chosen.
        tuple(concept for concept in split_ids(ids) if not concept.endswith(":")),
        {name: _decoded(value) for name, value in annotation.infons.items() if name.lower() not in _OWN_KEYS},
        numbers.get("score"),
        int(numbers["votes"]) if "votes" in numbers else None,
        tuple(str(infons["concept_names"]).split("|")) if "concept_names" in infons else (),
    )
