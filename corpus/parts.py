"""Taking the title, the abstract or the sentences of a document."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from enum import StrEnum

from msgspec.structs import replace

from corpus.documents import Answers, Document, Span, title_length
from corpus.files import Source
from corpus.sentences import sentences, trimmed


class Part(StrEnum):
    BOTH = "both"
    TITLE = "title"
    ABSTRACT = "abstract"
    SENTENCES = "sentences"


def only_part(documents: Iterable[Document], part: Part, source: Source) -> Iterator[Document]:
    """Each part keeps the mentions that lie in it."""
    left_out = lacking = whole = 0
    for document in documents:
        cut = title_length(document)
        if part is Part.SENTENCES:
            spans = _sentences(document, cut)
        else:
            spans = list(trimmed(document.text, *((0, cut) if part is Part.TITLE else (cut, len(document.text)))))
        lacking += not spans
        whole += part is Part.TITLE and bool(spans) and cut == len(document.text)
        meta = {key: value for key, value in document.meta.items() if key != "title_length"}
        answers = _shared_out(document, spans)
        left_out += _count(document.annotations) - sum(map(_count, answers))
        for number, ((start, end), within) in enumerate(zip(spans, answers, strict=True), 1):
            if part is Part.SENTENCES:
                details = {"source": document.id} | meta | {"genre": "sentence"}
                yield Document(f"{document.id}.{number}", document.text[start:end], details, within)
            else:
                yield Document(document.id, document.text[start:end], meta, within)
    if whole:
        source.note(
            f"{whole:,} record(s) have no abstract or do not say where their title ends, and were kept whole. "
            "A table says so by having a title and an abstract column."
        )
    if lacking:
        source.note(f"{lacking:,} record(s) have no {part}, and were left out.")
    if left_out:
        source.note(f"{left_out:,} mention(s) do not lie within the {part}, and were left out.")


def _count(answers: Answers) -> int:
    return sum(map(len, answers.values()))


def _sentences(document: Document, cut: int) -> list[Span]:
    """The title is one sentence, and no sentence ends within a mention."""
    text = document.text
    found = list(trimmed(text, 0, cut)) if cut < len(text) else []
    rest = found[-1][1] if found else 0
    found += [(start + rest, end + rest) for start, end in sentences(text[rest:])]
    marked = sorted(
        (m.spans[0][0], m.spans[-1][1]) for answer in document.annotations.values() for m in answer if m.spans
    )
    joined: list[Span] = []
    reach = 0
    for start, end in found:
        joined.append((joined.pop()[0] if joined and reach > start else start, end))
        reach = max(
            [reach, *(last for _, last in marked[bisect_right(marked, (start,)) : bisect_right(marked, (end,))])]
        )
    return joined


def _shared_out(document: Document, spans: list[Span]) -> list[Answers]:
    if spans == [(0, len(document.text))]:
        return [document.annotations]
    shares: list[Answers] = [{name: [] for name in document.annotations} for _ in spans]
    starts = [start for start, _ in spans]
    for name, answer in document.annotations.items():
        for mention in answer:
            place = bisect_right(starts, mention.spans[0][0]) - 1 if mention.spans else -1
            if place >= 0 and max(end for _, end in mention.spans) <= spans[place][1]:
                moved = tuple((start - starts[place], end - starts[place]) for start, end in mention.spans)
                shares[place][name].append(replace(mention, spans=moved))
    return shares
