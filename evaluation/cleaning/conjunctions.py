"""Splitting at "and", only where both sides are whole concepts.

"Migraine and Heart Arrest" and "breast and ovarian cancer" have the same shape, so the words
must decide. In doubt the phrase stays whole: an adjudicator can see and mend that, whereas a
fragment such as "breast" would pass for something that the annotator meant.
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

_AND = re.compile(r" (?:and|&) ", re.IGNORECASE)


def split_at_and(phrase: str, item_text: str, vocabulary: Vocabulary | None) -> list[str]:
    sides = _AND.split(phrase)
    # Commas make a list whose members may share a word: "brain, breast and prostate cancer".
    if len(sides) == 1 or "," in phrase or _is_named(phrase, vocabulary):
        return [phrase]
    sides = _rejoin_fixed_pairs(sides, _AND.findall(phrase))
    if any(side.count("(") != side.count(")") for side in sides):
        return [phrase]
    if len(sides) == 2 and (spelled_out := _spell_out(sides[0].split(), sides[1].split(), vocabulary)):
        return spelled_out
    # Any side may lean on the last for its noun, and on the one before it for its opening.
    joints = [*pairwise(sides), *((side, sides[-1]) for side in sides[:-2])]
    return sides if all(_stand_apart(left, right, vocabulary) for left, right in joints) else [phrase]


def _is_named(phrase: str, vocabulary: Vocabulary | None) -> bool:
    return bool(vocabulary and vocabulary.named(phrase))


def _forms(phrase: str) -> list[str]:
    return [word_form(word) for word in re.split(r" |(?<=\w\w)-(?=\w\w\w)", phrase)]


def _rejoin_fixed_pairs(sides: list[str], conjunctions: list[str]) -> list[str]:
    joined = sides[:1]
    for conjunction, side in zip(conjunctions, sides[1:], strict=True):
        if (_forms(joined[-1])[-1], _forms(side)[0]) in FIXED_PAIRS:
            joined[-1] += conjunction + side
        else:
            joined.append(side)
    return joined


def _spell_out(left: list[str], right: list[str], vocabulary: Vocabulary | None) -> list[str]:
    """Give each side the word that they share, where it is plain which word that is."""
    if not left or not right:
        return []
    if len(left) == 2 and len(right) == 1 and is_designator(left[1].lower()) and is_designator(right[0].lower()):
        return [" ".join(left), f"{left[0]} {right[0]}"]
    if len(left) == 2 < len(right) and left[0].lower() == right[0].lower() in {"type", "stage", "grade", "class"}:
        return [" ".join(left + right[2:]), " ".join(right)]
    if len(left) == 1 and len(right) == 2:
        first, second, head = map(word_form, (*left, *right))
        both = [f"{left[0]} {right[1]}", " ".join(right)]
        by_words = is_modifier(first) and is_modifier(second) and head in SHARED_HEADS and not first.endswith("-")
        by_names = not ends_a_concept(first) and all(_is_named(phrase, vocabulary) for phrase in both)
        if by_words or by_names:
            return both
    return []


def _stand_apart(left: str, right: str, vocabulary: Vocabulary | None) -> bool:
    before, after = _forms(left), _forms(right)
    if PREPOSITIONS.intersection(before + after) or (is_designator(after[0]) and not after[1:]) or before[0] == "both":
        return False
    if len(before) == len(after) == 1:
        return not is_designator(before[0]) and not before[0].endswith("-")
    if is_modifier(before[-1]) or is_modifier(after[-1]) or after[-1] in TOPIC_HEADS:
        return False
    if len(after) == 1:
        # "breast cancer and obesity" is two concepts; "liver disease and failure" leans on "liver".
        return after[0] not in SHARED_HEADS - {"cancer", "pain"}
    # "sumatriptan and rizatriptan efficacy": a concept ends early, so what follows it may belong to both.
    if before[-1] != after[-1] and any(map(ends_a_concept, after[:-1])) and not ends_a_concept(after[-1]):
        return False
    if before[-1] == after[-1] or (before[0] == after[0] and len(before) == len(after)):
        return True
    return ends_a_concept(before[-1]) or (
        _is_named(left, vocabulary) and ends_a_concept(after[-1]) and after[-1] not in SHARED_HEADS
    )
