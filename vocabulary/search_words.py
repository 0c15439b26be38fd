"""The words under which a name is found, and the order in which names are offered."""

import re
import unicodedata
from string import ascii_lowercase

import marisa_trie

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


def one_edit_from(word: str, words: marisa_trie.Trie) -> set[str]:
    """With a letter added, dropped, changed or swapped with the next, wherever one of `words` could still result."""
    edits = set()
    for cut in range(len(word) + 1):
        head, tail = word[:cut], word[cut:]
        if next(words.iterkeys(head), None) is None:
            break
        edits.update([head + tail[1:], head + tail[1:2] + tail[:1] + tail[2:]])
        edits.update([head + letter + rest for letter in ascii_lowercase for rest in (tail, tail[1:])])
    return edits


def merit(words: int, place: int, exact_names: int, name: str) -> int:
    """Lower is better: the fewest words, then a preferred name before an exact and a loose one, then the shortest."""
    return min(words, 255) << 16 | ((place > 0) + (place >= exact_names)) << 12 | min(len(name), 4095)
