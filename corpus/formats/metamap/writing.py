"""Lines of `id|text`, for MetaMap's `--sldiID` and MetaMap Lite's `--inputformat=sldiwi`. MetaMap reads only ASCII."""

from collections import Counter
from collections.abc import Iterable, Iterator

from corpus.copies import ascii_copy
from corpus.documents import Document
from corpus.errors import InputError, excerpt
from corpus.formats.checks import ANY_MENTION
from corpus.formats.metamap.model import NO_ID


def check_id(key: str) -> None:
    if not (key.isascii() and key.isprintable()) or "|" in key or key != key.strip() or NO_ID.fullmatch(key):
        raise InputError(f"The id {excerpt(key)} would not come back from MetaMap as it is. Use letters and numbers.")


def write(documents: Iterable[Document], left_out: Counter[str]) -> Iterator[bytes]:
    for document in documents:
        check_id(document.id)
        left_out[ANY_MENTION] += sum(map(len, document.annotations.values()))
        if text := ascii_copy(document.text)[0]:
            yield f"{document.id}|{text}\n".encode()
        else:
            left_out["texts with no Latin or Greek letter"] += 1
