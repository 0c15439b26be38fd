"""Splitting at "and", only where both sides are whole concepts.

"Migraine and Heart Arrest" and "breast and ovarian cancer" have the same shape, so the words
must decide. In doubt the split is only proposed: a fragment such as "breast" would pass for
something that the annotator meant.
"""

import re
from itertools import pairwise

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


def split_at_and(phrase: str, context: Context) -> Offer | None:
    if not AND.search(phrase):
        return None
    phrase = " ".join(phrase.split())
    sides = AND.split(phrase)
    # Commas make a list whose members may share a word: "brain, breast and prostate cancer".
    if "," in phrase or not all(map(has_words, sides)) or context.is_name(phrase):
        return None
    sides = _rejoin_fixed_pairs(sides, AND.findall(phrase))
    if len(sides) == 1 or any(side.count("(") != side.count(")") for side in sides):
        return None
    if len(sides) == 2 and (spelled_out := _spell_out(sides[0].split(), sides[1].split(), context)):
        return Offer(spelled_out)
    # Any side may lean on the last for its noun, and on the one before it for its opening.
    joints = [*pairwise(sides), *((side, sides[-1]) for side in sides[:-2])]
    if all(_stand_apart(left, right, context) for left, right in joints):
        return Offer(sides)
    return Offer(_best_guess(sides), "The two sides may share a word, or be one name.")


def _best_guess(sides: list[str]) -> list[str]:
    left, right = sides[0].split(), sides[-1].split()
    if len(sides) > 2 or PREPOSITIONS.intersection(_forms(sides[0])):
        return sides
    before, after = _forms(sides[0]), _forms(sides[1])
    if len(right) > 1 and (not ends_a_concept(before[-1]) or TOPIC_HEADS & {before[-1], after[-1]}):
        # "diagnosis and treatment of migraine" shares all from its preposition, and "asthma and COPD care" a noun.
        shared = next((place for place, word in enumerate(right) if place and word.lower() in PREPOSITIONS), -1)
        if shared > 0 and is_modifier(before[-1]):
            shared -= 1
        if shared > 0 or len(left) < len(right) or is_modifier(before[-1]):
            return [" ".join(left + right[shared:]), sides[1]]
    if len(right) == 1 < len(left) and after[0] in SHARED_HEADS | TOPIC_HEADS:
        return [sides[0], " ".join(left[:-1] + right)]
    return sides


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


def _spell_out(left: list[str], right: list[str], context: Context) -> list[str]:
    """Give each side the word that they share, where it is plain which word that is."""
    if len(left) == 2 and len(right) == 1 and is_designator(left[1].lower()) and is_designator(right[0].lower()):
        return [" ".join(left), f"{left[0]} {right[0]}"]
    if len(left) == 2 < len(right) and left[0].lower() == right[0].lower() in NUMBERED:
        return [" ".join(left + right[2:]), " ".join(right)]
    if len(left) == 1 and len(right) == 2:
        first, second, head = map(word_form, (*left, *right))
        both = [f"{left[0]} {right[1]}", " ".join(right)]
        by_words = is_modifier(first) and is_modifier(second) and head in SHARED_HEADS and not first.endswith("-")
        by_names = not ends_a_concept(first) and all(map(context.is_name, both))
        if by_words or by_names:
            return both
    return []


def _stand_apart(left: str, right: str, context: Context) -> bool:
    before, after = _forms(left), _forms(right)
    if PREPOSITIONS.intersection(before + after) or (is_designator(after[0]) and not after[1:]) or before[0] == "both":
        return False
    if max(len(before), len(after)) > MOST_WORDS:
        return False
    if len(before) == len(after) == 1:
        return not is_designator(before[0]) and not before[0].endswith("-")
    if is_modifier(before[-1]) or is_modifier(after[-1]) or after[-1] in TOPIC_HEADS:
        return False
    if len(after) == 1:
        # "breast cancer and obesity" is two concepts; "liver disease and failure" leans on "liver".
        are_whole = all(ends_a_concept(_forms(side)[-1]) or context.is_name(side) for side in (left, right))
        return are_whole and after[0] not in SHARED_HEADS - {"cancer", "pain"}
    # "sumatriptan and rizatriptan efficacy": a concept ends early, so what follows it may belong to both.
    if before[-1] != after[-1] and any(map(ends_a_concept, after[:-1])) and not ends_a_concept(after[-1]):
        return False
    if before[-1] == after[-1] or (before[0] == after[0] and len(before) == len(after)):
        return True
    if ends_a_concept(before[-1]):
        return True
    # An acronym has its noun within it, whereas the name in "zinc and folate deficiency" is waiting for one.
    may_lean = after[-1] in SHARED_HEADS and not (left.isupper() and not right.isupper() and context.is_name(right))
    return context.is_name(left) and ends_a_concept(after[-1]) and not may_lean
