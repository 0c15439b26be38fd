"""Several concepts on one line.

A comma may also turn one name around, as in "headache, migraine" and "leukemia, myeloid, acute".
"""

import re
from itertools import islice, pairwise, permutations

from corpus.words import has_words, word_form
from evaluation.cleaning.context import Context, Offer
from evaluation.cleaning.word_classes import (
    AND,
    FIXED_PAIRS,
    MOST_WORDS,
    NUMBERED,
    PREPOSITIONS,
    SHARED_HEADS,
    TOPIC_HEADS,
    ends_a_concept,
    is_designator,
    is_modifier,
)

# Not within brackets, as in "t(9;22)", nor within a number or a formula, as in "1,25" and "46,XY".
_SEMICOLON = re.compile(r" ?; ?(?![^(\[]*[)\]])")
_COMMA = re.compile(r"(?:, |(?<=[a-z]{3}),(?=[a-zA-Z]{3}))(?![^(\[]*[)\]])")
# What is left of a list that was pasted into one line: "gout • asthma", "gout 2. asthma".
_PASTED = re.compile(r" (?:[•▪◦‣●|]|(?:\*|\(?2[.)]|b\))(?= [A-Za-z])) ")
_PASTED_MARKS = re.compile(r" (?:[•▪◦‣●|]|(?:\*|\(?\d{1,2}[.)]|[b-h]\))(?= [A-Za-z])) (?![^(\[]*[)\]])")
_LETTER_IN_BRACKETS = re.compile(r"\([^()]* [b-h]\)")
_LAST_AND = re.compile(r"^(?:and|&) (?=\w)", re.IGNORECASE)
_SLASH = re.compile(r" / (?![^(\[]*[)\]])")
_ANY_SEPARATOR = re.compile(r"[;,/•▪◦‣●|*]|2[.)] |b\) ")
_MAY_BE_ONE = "The parts may belong to one name."


def split_list(phrase: str, context: Context) -> Offer | None:
    if not _ANY_SEPARATOR.search(phrase) or context.is_name(phrase):
        return None
    if len(parts := _parts(_SEMICOLON, phrase)) > 1:
        return Offer(
            parts, "" if all(_can_stand_alone(_forms(part)) or context.says(part) for part in parts) else _MAY_BE_ONE
        )
    # In "haemophilus (type b) vaccine" the bracket closes one that was opened.
    is_pasted = _PASTED.search(phrase) and not _LETTER_IN_BRACKETS.search(phrase)
    if is_pasted and len(parts := _parts(_PASTED_MARKS, phrase)) > 1:
        # "diabetes type 2. insulin" has lost no list.
        return Offer(parts, _MAY_BE_ONE if any(_forms(part)[-1] in NUMBERED for part in parts) else "")
    if len(parts := _parts(_SLASH, phrase)) > 1:
        return Offer(parts, "A slash may also join two names of one concept.")
    return _split_at_commas(phrase, context)


def _parts(separator: re.Pattern[str], phrase: str) -> list[str]:
    return [part.strip() for part in separator.split(phrase) if has_words(part)]


def _forms(phrase: str) -> list[str]:
    return [word_form(word) for word in phrase.split()]


def _split_at_commas(phrase: str, context: Context) -> Offer | None:
    parts = [_LAST_AND.sub("", part) for part in _parts(_COMMA, phrase)]
    members = [_forms(member) for part in parts for member in AND.split(part)]
    if len(parts) < 2 or any(
        left and right and (left[-1], right[0]) in FIXED_PAIRS for left, right in pairwise(members)
    ):
        return None
    if _is_turned_around(parts, context):
        return None
    if not all(map(_can_stand_alone, members)):
        return Offer(parts, _MAY_BE_ONE) if all(map(context.is_name, parts)) else None
    if len(members) == 2:
        is_safe = all(len(words) > 1 and ends_a_concept(words[-1]) for words in members)
        return Offer(parts, "" if is_safe else "A comma may also turn one name around.")
    # "iron, folate and zinc deficiency" share their noun, unless the others are whole without it.
    last = members[-1]
    may_be_shared = len(last) > 1 and (last[-1] in SHARED_HEADS or not ends_a_concept(last[-1]))
    others_are_whole = all(ends_a_concept(words[-1]) for words in members[:-1]) and last[-1] not in TOPIC_HEADS
    has_and = AND.search(phrase)
    if may_be_shared and has_and and not others_are_whole:
        return Offer(parts, "The parts may share the last word.")
    if max(map(len, members)) > MOST_WORDS:
        return Offer(parts, _MAY_BE_ONE)
    if all(ends_a_concept(words[-1]) for words in members):
        return Offer(parts)
    # "decrease in weight, height, and pulse" shares its opening, and "RNA, transfer, Asp" is one name.
    is_plain_list = has_and or all(context.says(part) or context.is_name(part) for part in parts)
    return Offer(parts, "" if is_plain_list and not PREPOSITIONS.intersection(members[0]) else _MAY_BE_ONE)


def _is_turned_around(parts: list[str], context: Context) -> bool:
    """Whether the text or the vocabulary has the parts in another order, as one phrase."""
    orders = islice(permutations(parts), 1, None) if len(parts) <= 3 else [parts[::-1]]
    return any(context.says(name) or context.is_name(name) for name in map(" ".join, orders))


def _can_stand_alone(words: list[str]) -> bool:
    if not words or words[0] in PREPOSITIONS or words[0] == "or":
        return False
    is_qualifier = is_designator(words[-1]) and (len(words) == 1 or words[0] in NUMBERED)
    return not is_qualifier and not is_modifier(words[-1].rpartition("-")[2] or words[-1]) and words != ["nos"]
