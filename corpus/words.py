"""Words, and the forms under which two spellings count as one."""

import re
import unicodedata
from functools import lru_cache

from corpus.plurals import singular
from corpus.spelling import american, spell_greek, without_accents

_LETTERS = r"[^\W_]++(?:[\u0300-\u036f]++[^\W_]*+)*+"
# A closing sign belongs to its word: "ER+" and "ER-" are opposites.
_WORD = rf"{_LETTERS}(?:['’][sS]\b)?(?:\++(?!\w)|[-−](?![\w-]))?"
WORD = re.compile(f"({_WORD})")
# A hyphen between two words is spacing; any other mark is a token.
_TOKEN = re.compile(rf"({_WORD})(?:[-‐‑–](?=\w))?|(\S)")
_PLAIN_MARKS = str.maketrans("‘’“”−–", "''\"\"--")
# A space between two numbers is no mere spacing.
_SPACING = re.compile(r"(?<!\d) | (?!\d)")
# The one plural that its neighbour must tell from an acronym.
_HELPFUL_AIDS = re.compile(r"\b(hearing|visual|walking|mobility|decision|sleep|teaching|technical) aids\b")


@lru_cache(maxsize=1 << 17)
def word_form(word: str) -> str:
    """Lower case, singular, and without a possessive."""
    folded = unicodedata.normalize("NFKC", word).casefold().translate(_PLAIN_MARKS)
    return singular(folded.removesuffix("'s"))


@lru_cache(maxsize=1 << 17)
def name_form(word: str) -> str:
    """The word form without what vocabularies vary as they please: accents, Greek letters and British spelling."""
    form = word_form(word)
    if not form.isascii():
        form = spell_greek(without_accents(form))
    # A shorter word is more often an acronym.
    return american(form) if len(form) > 4 else form


@lru_cache(maxsize=1 << 16)
def phrase_key(phrase: str) -> str:
    """Equal for phrases that differ only in case, spacing, or singular and plural."""
    key = " ".join([word_form(word or mark) for word, mark in _TOKEN.findall(phrase)])
    return _SPACING.sub("", _HELPFUL_AIDS.sub(r"\1 aid", key) if " aids" in key else key)


def name_key(phrase: str) -> str:
    """The words alone, each followed by a space, so that a prefix or substring test respects whole words."""
    return "".join([name_form(word) + " " for word in WORD.findall(phrase)])


def has_words(text: str) -> bool:
    return WORD.search(text) is not None
