"""What must hold for a document, whatever file it came from."""

import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from tempfile import TemporaryFile

import msgspec

from corpus import limits
from corpus.documents import Document, Mention
from corpus.errors import InputError, excerpt
from corpus.files import Source

# A document and the line on which it starts.
Record = tuple[int, Document]
# What a format of spans cannot hold.
WITHOUT_A_SPAN = "mentions without a span"
ANY_MENTION = "mentions"
OVERLAPPING = "mentions that overlap another"
# What MetaMap's input cannot hold.
WHOLE_ITEMS = "texts with no Latin or Greek letter"
SPLIT_NAMES = {"training": "train", "development": "dev", "devel": "dev", "validation": "dev", "val": "dev"}
SPLIT_NAMES |= {"testing": "test", "train": "train", "dev": "dev", "test": "test"}
# What the readers call an annotator whom the file does not name.
UNNAMED = frozenset({"bioc", "brat", "conll", "doccano", "knowtator", "label-studio", "pubtator", "table"})


def mentions_lost(left_out: Mapping[str, int]) -> int:
    return sum(left_out.get(kind, 0) for kind in (WITHOUT_A_SPAN, OVERLAPPING, ANY_MENTION))


def only_annotator(document: Document, format_name: str) -> list[Mention]:
    if len(document.annotations) > 1:
        raise InputError(f"{format_name} holds one annotator. Choose one, form a consensus, or write another format.")
    return next(iter(document.annotations.values()), [])


def gathered(records: Iterable[Record], source: Source, *, by_text: bool = True) -> Iterator[Record]:
    """Join the records of each item, wherever they lie. They are counted first, so that few wait in memory."""

    def key_of(document: Document) -> int:
        return hash((document.id, document.text if by_text or not document.id else ""))

    left: Counter[int] = Counter()
    waiting: dict[int, Record] = {}
    # Setting them aside is far quicker than parsing the file again.
    with TemporaryFile() as aside:
        for record in records:
            left[key_of(record[1])] += 1
            aside.write(msgspec.json.encode(record) + b"\n")
        aside.seek(0)
        for line, document in map(msgspec.json.Decoder(Record).decode, aside):
            _, first = waiting.setdefault(key := key_of(document), (line, document))
            if document.text != first.text:
                raise source.error(f"the id {excerpt(document.id)} is used for two different texts.", line)
            for name, mentions in document.annotations.items() if document is not first else ():
                first.annotations.setdefault(name, []).extend(mentions)
            left[key] -= 1
            if not left[key]:
                yield waiting.pop(key)


def checked(records: Iterable[Record], source: Source) -> Iterator[Document]:
    """Enforce the limits, and let each id through once."""
    seen: dict[str, int] = {}
    textless = 0
    for line, document in records:
        if not document.text.strip() and not (document.id and document.annotations):
            source.note(
                f"{f'item {document.id}' if document.id else 'this record'} has no text, and was left out.", line
            )
            continue
        textless += not document.text and any(m.spans for answer in document.annotations.values() for m in answer)
        if problem := _problem(document):
            raise source.error(problem, line)
        digest = hash(msgspec.json.encode((document.text, document.annotations)))
        if document.id not in seen:
            seen[document.id] = digest
            yield _with_standard_split(document)
        elif seen[document.id] == digest:
            source.note(f"item {document.id} is in the file twice, and was read once.", line)
        else:
            raise source.error(f"the id {excerpt(document.id)} was already used for other content.", line)
    if textless:
        source.note(f"{textless:,} item(s) come without their text, so their spans could not be checked.")
    if not seen:
        raise source.error("it holds no texts.")


def _with_standard_split(document: Document) -> Document:
    if not isinstance(given := document.meta.get("split"), str):
        return document
    split = unicodedata.normalize("NFKC", given).casefold().strip(". ")
    return msgspec.structs.replace(document, meta=document.meta | {"split": SPLIT_NAMES.get(split, split)})


def _problem(document: Document) -> str | None:
    if len(document.text) > limits.ITEM_CHARACTERS:
        return f"an item may hold at most {limits.ITEM_CHARACTERS:,} characters; this has {len(document.text):,}."
    names = {"id": document.id}
    if document.meta:
        names |= {key: str(document.meta.get(key, "")) for key in ("group", "genre", "split")}
    for key, name in names.items():
        if len(name) > limits.NAME_CHARACTERS:
            return f"the {key} {excerpt(name)} is longer than {limits.NAME_CHARACTERS} characters."
    if "\0" in document.text or "\0" in "".join(names.values()):
        return "the item holds a NUL character, which is not text."
    for name, mentions in document.annotations.items():
        if len(name) > limits.NAME_CHARACTERS or "\0" in name or any("\0" in mention.text for mention in mentions):
            return f"the annotator {excerpt(name)} has too long a name, or a NUL character in it or in a mention."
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
