"""A leading determiner: "a pilot study" is "pilot study", but "a fib" and "A antigen" keep their letter."""

import re

from evaluation.cleaning.context import Context, Offer
from evaluation.cleaning.word_classes import PREPOSITIONS

_DETERMINED = re.compile(r"(an?|the|this|that|these|those) +(\S.*)", re.IGNORECASE)
# After "a", these show that it is a letter or Latin, not an article.
_AFTER_THE_LETTER = re.compile(
    r"(?:fib|flutter|tach|line|waves?|bands?|chains?|fib(?:er|re)s?|cells|scan|mode|priori|posteriori"
    r"|(?:beta|delta)(?=$|.?\d|.(?:peptide|protein|fib|plaque|oligomer))|and|or|to|vs|\d+$)\b|[&/>]",
    re.IGNORECASE,
)
_SYMBOL = re.compile(r"\d|\w ")
_VOWEL_SOUND = re.compile(r"[ai]|e(?!u)|o(?!n[ec])")


def drop_determiner(phrase: str, context: Context) -> Offer | None:
    found = _DETERMINED.fullmatch(phrase)
    if not found or context.is_name(phrase):
        return None
    determiner, rest = found.groups()
    # "AN patients" have anorexia nervosa.
    is_acronym = len(determiner) > 1 and determiner.isupper() and not rest.isupper()
    # In "those with asthma" it is a pronoun.
    is_pronoun = determiner.lower() in {"these", "those", "that"} and rest.split()[0].lower() in {*PREPOSITIONS, "who"}
    if is_acronym or is_pronoun or (determiner in "aA" and _is_a_letter(phrase, context)):
        return None
    return Offer([rest], "The “A” may be a letter." if determiner == "A" and _SYMBOL.match(rest) else "")


def _is_a_letter(phrase: str, context: Context) -> bool:
    rest = phrase[2:]
    if _AFTER_THE_LETTER.match(rest) or (phrase[0] == "A" and _VOWEL_SOUND.match(rest)):
        return True
    return re.split(r"\W", rest)[0] in context.after_capital_a
