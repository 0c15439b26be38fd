"""From a document to a BioC article."""

from itertools import count
from typing import Any

import msgspec

from corpus.documents import Document, Mention, title_length
from corpus.formats.bioc.model import Annotation, Article, Location, Passage


def _infon(value: Any) -> str:
    is_plain = isinstance(value, str) and not value.startswith("json:")
    return value if is_plain else f"json:{msgspec.json.encode(value).decode()}"


def article_of(document: Document) -> Article:
    text, cut = document.text, title_length(document)
    given = [(name, mention) for name, answer in document.annotations.items() for mention in answer]
    crosses = any(m.spans and m.spans[0][0] <= cut < max(end for _, end in m.spans) for _, m in given)
    meta = dict(document.meta)
    if 0 < cut < len(text) - 1 and text[cut] == " " and text[cut - 1].strip() and not crosses:
        del meta["title_length"]
        passages = [Passage(0, {"type": "title"}, text[:cut]), Passage(cut + 1, {"type": "abstract"}, text[cut + 1 :])]
    else:
        passages = [Passage(0, {"type": "text"}, text)]
    for number, (name, mention) in zip(count(1), given):
        passage = passages[-1] if mention.spans and mention.spans[0][0] > cut else passages[0]
        passage.annotations.append(_annotation(str(number), name, mention))
    # This names those who found nothing too.
    meta["annotators"] = list(document.annotations)
    return Article(passages, document.id, {name: _infon(value) for name, value in meta.items()})


def _annotation(key: str, annotator: str, mention: Mention) -> Annotation:
    infons = {name: _infon(value) for name, value in mention.attributes.items()}
    stated = {
        "type": mention.label,
        "identifier": "|".join(mention.concepts),
        "concept_names": "|".join(mention.names),
        "annotator": annotator,
        "score": mention.score,
        "votes": mention.votes,
    }
    infons |= {name: str(value) for name, value in stated.items() if value not in (None, "")}
    return Annotation(key, infons, mention.text, [Location(start, end - start) for start, end in mention.spans])
