"""Spelling, against the item's own words first and then the vocabulary's names.

A word that the item or the vocabulary has is never changed.
"""

import re
from collections.abc import Iterator

from rapidfuzz import process
from rapidfuzz.distance import OSA

from corpus.words import name_form, name_key, word_form
from evaluation.cleaning.context import Context, Offer
from evaluation.cleaning.slips import are_different_words, is_safe_slip, is_stumble

# Shorter words, and words with digits, are too often acronyms and symbols.
_CHECKED = re.compile(r"(?<!\w)[^\W\d_]{5,40}+(?!\w)")
_SHORTEST_WITH_TWO_SLIPS = 9
_SHORTEST_LONE_NAME = 6
# Nothing in the item vouches for a name, and a vocabulary has look-alikes: galium and gallium.
_SHORTEST_SAFE_NAME = 12


def correct_spelling(phrase: str, context: Context) -> Offer | None:
    if context.words.issuperset(phrase.lower().split()):
        return None
    unknown = [found for found in _CHECKED.finditer(phrase) if _is_unknown(found[0], context)]
    fixes = [(found, *fix) for found in unknown if (fix := _from_the_item(found[0].lower(), context))]
    if not fixes and len(unknown) == 1:
        fixes = list(_from_the_vocabulary(unknown[0], context))
    if not fixes or context.is_name(phrase):
        return None
    # A doubt about one word does not hold up another.
    fixes = [fix for fix in fixes if not fix[2]] or fixes
    for found, meant, _ in reversed(fixes):
        phrase = _with_word(phrase, found, meant)
    return Offer([phrase], fixes[0][2])


def _is_unknown(written: str, context: Context) -> bool:
    word = written.lower()
    if word in context.words or not (written[1:].islower() or (written.isupper() and len(written) > 6)):
        return False
    return not (context.vocabulary and context.vocabulary.has_word(word))


def _from_the_item(word: str, context: Context) -> tuple[str, str] | None:
    """The word that was probably meant, and any doubt about it."""
    # The first letter is rarely mistyped, and often decides: afferent, efferent.
    alike = context.words_by_initial.get(word[0], ())
    most = 2 if len(word) >= _SHORTEST_WITH_TWO_SLIPS else 1
    near = process.extract(word, alike, scorer=OSA.distance, score_cutoff=most, limit=None) if alike else []
    if not near or any(word_form(other) == word_form(word) for other, _, _ in near):
        return None
    nearest = [other for other, slips, _ in near if slips == near[0][1] and len(other) > 4]
    # Two differences at the end are another form of the word: "legislation", "legislative".
    if near[0][1] > 1:
        nearest = [other for other in nearest if other[-2:] == word[-2:]]
    meant = [other for other in nearest if not are_different_words(word, other)]
    if not meant:
        return None
    if name_form(word) == name_form(meant[0]):
        return meant[0], "The text has another spelling of this word, and both may be right."
    if len(nearest) > 1:
        return meant[0], "The text has more than one word like it."
    return meant[0], "" if is_safe_slip(
        word, meant[0]
    ) else "It is close to a word of the text, but may be another word."


def _from_the_vocabulary(found: re.Match[str], context: Context) -> Iterator[tuple[re.Match[str], str, str]]:
    """Only where the whole phrase becomes a name: a vocabulary lacks most ordinary words."""
    vocabulary, word, phrase = context.vocabulary, found[0].lower(), found.string
    if not vocabulary or len(phrase) < _SHORTEST_LONE_NAME or name_form(word) in context.forms:
        return
    if found.start() and not vocabulary.begins_a_name(name_key(phrase[: found.start()])):
        return
    near = [other for other in vocabulary.words_like(word) if other[0] == word[0] and len(other) > 4]
    meant = [other for other in near if context.is_name(_with_word(phrase, found, other))]
    # Of two spellings of one word, the likelier slip.
    meant.sort(key=lambda other: (not is_safe_slip(word, other), OSA.distance(word, other), other))
    if not meant or any(are_different_words(word, other) for other in meant):
        return
    if len(set(map(name_form, meant))) > 1:
        yield found, meant[0], "The vocabulary has more than one name like it."
    elif is_stumble(word, meant[0]) and len(phrase) >= _SHORTEST_SAFE_NAME:
        yield found, meant[0], ""
    else:
        yield found, meant[0], "It is close to a name in the vocabulary, but may be another word."


def _with_word(phrase: str, found: re.Match[str], word: str) -> str:
    cased = word.upper() if found[0].isupper() else word.capitalize() if found[0][0].isupper() else word
    return phrase[: found.start()] + cased + phrase[found.end() :]
