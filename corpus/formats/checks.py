"""What must hold for a document, whatever file it came from."""

import unicodedata
from collections.abc import Iterable, Iterator
from hashlib import blake2b

import msgspec

from corpus import limits
from corpus.documents import Document, Mention, quote
from corpus.errors import InputError, excerpt
from corpus.files import Source

# A document and the line on which it starts.
Record = tuple[int, Document]
# What a format of spans cannot hold.
WITHOUT_A_SPAN = "mentions without a span"
_SPLITS = {"training": "train", "development": "dev", "validation": "dev", "val": "dev", "testing": "test"}


def fitted(mention: Mention, text: str) -> Mention:
    """Check the spans against the quoted words, and quote the text itself."""
    spans = tuple(sorted(mention.spans))
    for start, end in spans:
        if not 0 <= start < end <= len(text):
            raise InputError(f"the span {start}–{end} does not lie within the text of {len(text):,} characters")
    actual = quote(text, spans)
    if mention.text == actual and spans == mention.spans:
        return mention
    # Corpora blank out quotation marks and line breaks in one place but not the other.
    if mention.text and _letters(mention.text) != _letters(actual):
        raise InputError(f"the text at {spans[0][0]}–{spans[-1][1]} is {excerpt(actual)}, not {excerpt(mention.text)}")
    return msgspec.structs.replace(mention, text=actual, spans=spans)


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.casefold()))


def checked(records: Iterable[Record], source: Source) -> Iterator[Document]:
    """Enforce the limits, and let each id through once."""
    seen: dict[str, bytes] = {}
    for line, document in records:
        if problem := _problem(document):
            raise source.error(problem, line)
        digest = blake2b(msgspec.json.encode((document.text, document.annotations)), digest_size=8).digest()
        if document.id not in seen:
            seen[document.id] = digest
            yield _with_standard_split(document)
        elif seen[document.id] == digest:
            source.note(f"item {document.id} is in the file twice, and was read once.", line)
        else:
            raise source.error(f"the id {excerpt(document.id)} was already used for other content.", line)


def _with_standard_split(document: Document) -> Document:
    if not isinstance(given := document.meta.get("split"), str):
        return document
    split = unicodedata.normalize("NFKC", given).casefold().strip(". ")
    return msgspec.structs.replace(document, meta=document.meta | {"split": _SPLITS.get(split, split)})


def _problem(document: Document) -> str | None:
    if len(document.text) > limits.ITEM_CHARACTERS:
        return f"an item may hold at most {limits.ITEM_CHARACTERS:,} characters; this has {len(document.text):,}."
    names = {"id": document.id, **{key: str(document.meta.get(key, "")) for key in ("group", "genre", "split")}}
    for key, name in names.items():
        if len(name) > limits.NAME_CHARACTERS:
            return f"the {key} {excerpt(name)} is longer than {limits.NAME_CHARACTERS} characters."
    if "\0" in document.text or "\0" in "".join(names.values()):
        return "the item holds a NUL character, which is not text."
    for mentions in document.annotations.values():
        if problem := answer_problem(mentions):
            return problem
    return None


def answer_problem(mentions: list[Mention]) -> str | None:
    if len(mentions) > limits.ANSWER_MENTIONS:
        return f"an answer may hold at most {limits.ANSWER_MENTIONS:,} concepts; this has {len(mentions):,}."
    for mention in mentions:
        if len(mention.text) > limits.CONCEPT_CHARACTERS and not mention.spans:
            return f"a concept may be at most {limits.CONCEPT_CHARACTERS:,} characters long: {excerpt(mention.text)}"
    return None
