"""Concept ids, which come with or without a source prefix."""

import re
from functools import lru_cache

from corpus.documents import Mention

NOT_IN_VOCABULARY = "-1"
_NO_CONCEPT = frozenset({"", "-", NOT_IN_VOCABULARY, "NONE", "CUI-LESS", "NOT IN THE VOCABULARY"})
_ID = re.compile(r"[A-Za-z][\w.]*:[\w.:]*\d[\w.]*|[A-Z]{1,2}\d{6,9}")
_SOURCE_SPELLINGS = {"MSH": "MESH", "MIM": "OMIM", "HPO": "HP"}


@lru_cache(maxsize=1 << 16)
def parse_id(concept: str) -> tuple[str, str]:
    """Return the source, or "" where there is none, and the id within it."""
    source, _, local = concept.upper().rpartition(":")
    source = source.strip()
    return _SOURCE_SPELLINGS.get(source, source), local.strip()


@lru_cache(maxsize=1 << 16)
def split_ids(joined: str) -> tuple[str, ...]:
    """`A|B` and `A+B` are two concepts."""
    # tmVar spells one variant as `c|SUB|G|761|A`. A part without a digit is no id of its own.
    parts = [part.strip() for part in joined.replace("+", "|").split("|") if part.strip()]
    if len(parts) > 2 and any(part.isalpha() for part in parts) and not all(part.isalpha() for part in parts):
        return (joined.strip(),)
    return tuple(parts)


def linked_ids(mention: Mention) -> list[str]:
    """The concepts of a mention, without the markers for "not in the vocabulary"."""
    return [part for joined in mention.concepts for part in split_ids(joined) if parse_id(part)[1] not in _NO_CONCEPT]


def looks_like_ids(text: str) -> bool:
    """Whether a note or a label is really one or more ids, such as "C0030193" or "MESH:D001943|OMIM:114480"."""
    return bool(text) and all(_ID.fullmatch(part.strip()) for part in text.split("|"))
