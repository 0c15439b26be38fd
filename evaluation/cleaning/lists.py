"""Several concepts on one line, and the remarks that people put beside them.

A comma may also turn one name around, as in "headache, migraine" and "leukemia, myeloid, acute".
"""

import re
from itertools import pairwise

from corpus.words import word_form
from evaluation.cleaning.word_classes import (
    FIXED_PAIRS,
    PREPOSITIONS,
    SHARED_HEADS,
    TOPIC_HEADS,
    ends_a_concept,
    is_designator,
    is_modifier,
)
from vocabulary.lookup import Vocabulary

# Not within brackets, as in "t(9;22)", nor within a number or a formula, as in "1,25" and "46,XY".
_SEMICOLON = re.compile(r" ?; ?(?![^(\[]*[)\]])")
_COMMA = re.compile(r"(?:, |(?<=[a-z]{3}),(?=[a-zA-Z]{3}))(?![^(\[]*[)\]])")
_NOTHING = re.compile(r"none|nil|nothing(?: here)?|n/a|not applicable|no concepts?", re.IGNORECASE)
_ABBREVIATED = re.compile(r"(.+) \(([A-Z][A-Za-z\d-]{1,9})\)")


def split_list(phrase: str, item_text: str, vocabulary: Vocabulary | None) -> list[str]:
    if (";" not in phrase and "," not in phrase) or (vocabulary and vocabulary.named(phrase)):
        return [phrase]
    if len(parts := _SEMICOLON.split(phrase)) > 1:
        return parts
    parts = [part.removeprefix("and ") for part in _COMMA.split(phrase)]
    members = [[word_form(word) for word in member.split()] for part in parts for member in part.split(" and ")]
    if len(parts) == 1 or not all(map(_can_stand_alone, members)):
        return [phrase]
    if any((left[-1], right[0]) in FIXED_PAIRS for left, right in pairwise(members)):
        return [phrase]
    if len(members) == 2:
        return parts if all(len(words) > 1 and ends_a_concept(words[-1]) for words in members) else [phrase]
    # "iron, folate and zinc deficiency" share their noun, unless the others are whole without it.
    last = members[-1]
    may_be_shared = len(last) > 1 and (last[-1] in SHARED_HEADS or not ends_a_concept(last[-1]))
    others_are_whole = all(ends_a_concept(words[-1]) for words in members[:-1]) and last[-1] not in TOPIC_HEADS
    return [phrase] if may_be_shared and " and " in phrase and not others_are_whole else parts


def _can_stand_alone(words: list[str]) -> bool:
    if not words or words[0] in PREPOSITIONS or words[0] == "or":
        return False
    is_qualifier = is_designator(words[-1]) and (len(words) == 1 or words[0] in {"type", "stage", "grade"})
    return not is_qualifier and not is_modifier(words[-1].rpartition("-")[2] or words[-1]) and words != ["nos"]


def drop_remark(phrase: str, item_text: str, vocabulary: Vocabulary | None) -> list[str]:
    """A typed "none" is no concept, and "chronic kidney disease (CKD)" is one concept said twice."""
    if _NOTHING.fullmatch(phrase):
        return []
    found = _ABBREVIATED.fullmatch(phrase)
    if not found or (vocabulary and vocabulary.named(phrase)):
        return [phrase]
    long, short = found[1].lower(), re.sub(r"\W|s$", "", found[2]).lower()
    letters = iter(long)
    return [found[1] if long[0] == short[0] and all(letter in letters for letter in short) else phrase]
