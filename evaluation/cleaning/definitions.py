"""What people write beside a concept, or in place of one, that is no concept."""

import re

from corpus.words import name_key
from evaluation.cleaning.context import Context, Offer
from evaluation.cleaning.word_classes import NUMBERED, PREPOSITIONS, is_designator, is_modifier

_NOTHING = re.compile(r"none|nil|nothing(?: here)?|n/a|not applicable|no concepts?", re.IGNORECASE)
_BRACKETED = re.compile(r"([^()]*[^()\s]) \(([^()]+)\)")
# Not the "as" of "such as" or "as well as". In capitals it is aortic stenosis.
_JOINT = re.compile(r"(?<! such)(?<! well)(?<! known) (?:[Aa]s(?! well)|[=–—-]|--|i\.e\.,?|meaning) |: ")
_SHORT_FORM = re.compile(r"[A-Z][A-Za-z\d-]{1,9}")
_SMALL_WORDS = PREPOSITIONS | {"a", "an", "the", "and", "or"}
_NEGATIONS = frozenset("no not non without absent negative".split())


def drop_nothing(phrase: str, context: Context) -> Offer | None:
    return Offer([]) if _NOTHING.fullmatch(phrase) else None


def drop_definition(phrase: str, context: Context) -> Offer | None:
    """Safe where the text has the concept, and none of what was added to it."""
    if " " not in phrase:
        return None
    if bracketed := _BRACKETED.fullmatch(phrase):
        concept, added = bracketed.groups()
    elif joint := _JOINT.search(phrase):
        concept, added = phrase[: joint.start()].rstrip(" ,"), phrase[joint.end() :]
    else:
        return None
    words = [word for word in name_key(added).split() if word not in _SMALL_WORDS]
    if not words or not name_key(concept) or concept.count("(") != concept.count(")") or context.is_name(phrase):
        return None
    # "chronic kidney disease (CKD)" is one concept said twice. The text's own wording stays, the long one first.
    for long, short in ((concept, added), (added, concept)):
        if _abbreviates(short, long):
            return Offer([short if context.says(short) and not context.says(long) else long])
    if context.says(phrase) or all(map(is_designator, words)):
        return None
    if not context.says(concept):
        return Offer([concept], "The text does not have the words that would be left.")
    if context.forms.intersection(words):
        return Offer([concept], "The text has some of the words that would be dropped.")
    is_qualifier = words[0] in NUMBERED or (len(added.split()) < 3 and is_modifier(words[-1]))
    if is_qualifier or _NEGATIONS.intersection(name_key(added).split()):
        return Offer([concept], "The added words may narrow the concept.")
    # "headache (migraine)" and "headache - migraine" may be one name turned around.
    if len(words) == 1 and (bracketed or phrase[len(concept) :].lstrip()[0] in ":–—-"):
        return Offer([concept], "The added word may be part of the name.")
    return Offer([concept])


def _abbreviates(short: str, long: str) -> bool:
    if not _SHORT_FORM.fullmatch(short) or sum(map(str.isupper, short)) < 2 or len(long) <= len(short):
        return False
    short, letters = re.sub(r"\W|s$", "", short).lower(), iter(long.lower())
    return long[0].lower() == short[0] and all(letter in letters for letter in short)
