"""Lines of `id|text`, for MetaMap's `--sldiID` and MetaMap Lite's `--inputformat=sldiwi`. MetaMap reads only ASCII."""

from collections import Counter
from collections.abc import Iterable, Iterator

from corpus.copies import ascii_copy
from corpus.documents import Document
from corpus.errors import InputError, excerpt
from corpus.formats.checks import ANY_MENTION, WHOLE_ITEMS
from corpus.formats.metamap.model import NO_ID

# The failure of an item that has no line.
UNREADABLE = "it has no letter that MetaMap can read"


def check_id(key: str) -> None:
    if not (key.isascii() and key.isprintable()) or "|" in key or key != key.strip() or NO_ID.fullmatch(key):
        raise InputError(f"The id {excerpt(key)} would not come back from MetaMap as it is. Use letters and numbers.")


def line_of(text: str) -> str:
    """The text as MetaMap is given it, or "" if none of its letters would be left."""
    line = ascii_copy(text)[0]
    return "" if any(map(str.isalpha, text)) and not any(map(str.isalpha, line)) else line


def is_unreadable(text: str) -> bool:
    """Output that lacks such an item has not looked at it. A text that is withheld, and so empty, is not judged."""
    return not text.isascii() and not line_of(text)


def write(documents: Iterable[Document], left_out: Counter[str]) -> Iterator[bytes]:
    for document in documents:
        check_id(document.id)
        left_out[ANY_MENTION] += sum(map(len, document.annotations.values()))
        if text := line_of(document.text):
            yield f"{document.id}|{text}\n".encode()
        else:
            left_out[WHOLE_ITEMS] += 1
