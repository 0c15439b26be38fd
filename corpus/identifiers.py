"""Concept ids, which come with or without a source prefix."""

import re
from collections.abc import Callable
from functools import lru_cache

from corpus.documents import Mention

NOT_IN_VOCABULARY = "-1"
_NO_CONCEPT = frozenset({"", "-", NOT_IN_VOCABULARY, "NONE", "CUI-LESS", "NOT IN THE VOCABULARY"})
_ID = re.compile(r"[A-Za-z][\w.]*:[\w.:]*\d[\w.]*|[A-Z]{1,2}\d{6,9}")
# No name looks like HP_0001250, an address, or a number such as 250.00 or 2345-7.
_CODE = re.compile(r"[A-Za-z]+_[A-Z]?\d{4,}|https?://\S+|-?\d+([.-]\d+)*")
# tmVar spells one variant as `c|SUB|G|761|A`.
_VARIANT = re.compile(r"\|(SUB|DEL|INS|INDEL|DELINS|DUP|FS|Allele)\|", re.IGNORECASE)
_SOURCE_SPELLINGS = {"MSH": "MESH", "MIM": "OMIM", "HPO": "HP"}

# Gives a true value for an id that a vocabulary has.
IdCheck = Callable[[str], object]


@lru_cache(maxsize=1 << 16)
def parse_id(concept: str) -> tuple[str, str]:
    """Return the source, or "" where there is none, and the id within it."""
    source, _, local = concept.upper().rpartition(":")
    source = source.strip()
    return _SOURCE_SPELLINGS.get(source, source), local.strip()


@lru_cache(maxsize=1 << 16)
def split_ids(joined: str) -> tuple[str, ...]:
    """`A|B` and `A+B` are two concepts."""
    if _VARIANT.search(joined):
        return (joined.strip(),)
    return tuple(concept for part in joined.split("|") for concept in _summands(part))


def _summands(joined: str) -> list[str]:
    parts = [part.strip() for part in joined.split("+")]
    # In `X+1` and `CD4+` the sign is part of the id: its sides are not two of a kind.
    if all(parts) and len({part.isalpha() for part in parts}) == 1:
        return parts
    return [joined.strip()] if joined.strip() else []


def linked_ids(mention: Mention) -> list[str]:
    """The concepts of a mention, without the markers for "not in the vocabulary"."""
    return [part for joined in mention.concepts for part in split_ids(joined) if parse_id(part)[1] not in _NO_CONCEPT]


def looks_like_ids(text: str) -> bool:
    """Whether a note or a label is really one or more ids, such as "C0030193" or "MESH:D001943|OMIM:114480"."""
    return bool(text) and all(_ID.fullmatch(part.strip()) for part in text.split("|"))


def are_ids(text: str, is_id: IdCheck | None) -> bool:
    """Whether a cell that may hold a name holds ids. Only a vocabulary can tell the code E11 from the name B12."""
    return all(_ID.fullmatch(part) or _CODE.fullmatch(part) or (is_id and is_id(part)) for part in split_ids(text))
