"""The words under which a name is found, and the order in which names are offered."""

import re
import unicodedata

from corpus.spelling import spell_greek, without_accents
from corpus.words import name_form

_PLAIN_WORD = re.compile(r"([^\W_]+)(?:['’]s\b)?")


def plain_words(text: str) -> list[str]:
    """In lower case and without accents or signs. "TNFα" is "tnf" and "alpha"."""
    if not text.isascii():
        text = spell_greek(without_accents(unicodedata.normalize("NFKC", text).casefold()), apart=True)
    return _PLAIN_WORD.findall(text.lower())


def indexed_words(written: str) -> list[str]:
    """Both as it is written, for a prefix, and in its standard form, for another number or spelling."""
    return list(dict.fromkeys(form for word in plain_words(written) for form in (word, name_form(word))))


def merit(words: int, place: int, exact_names: int, name: str) -> int:
    """Lower is better: the fewest words, then a preferred name before an exact and a loose one, then the shortest."""
    return min(words, 255) << 16 | ((place > 0) + (place >= exact_names)) << 12 | min(len(name), 4095)
