"""A leading determiner: "a pilot study" is "pilot study", but "a fib" and "A antigen" keep their letter."""

import re

from vocabulary.lookup import Vocabulary

_DETERMINED = re.compile(r"(an?|the|this|that|these|those) (.+)", re.IGNORECASE)
# After "a", these show that it is a letter or Latin, not an article.
_AFTER_THE_LETTER = re.compile(
    r"(?:fib|flutter|tach|line|waves?|bands?|chains?|fib(?:er|re)s?|cells|scan|mode|priori|posteriori"
    r"|(?:beta|delta)(?=$|.?\d|.(?:peptide|protein|fib|plaque|oligomer))|and|or|to|vs|\d+$)\b|[&/>]",
    re.IGNORECASE,
)
_VOWEL_SOUND = re.compile(r"[ai]|e(?!u)|o(?!n[ec])")


def drop_determiner(phrase: str, item_text: str, vocabulary: Vocabulary | None) -> list[str]:
    found = _DETERMINED.fullmatch(phrase)
    if not found or (vocabulary and vocabulary.named(phrase)):
        return [phrase]
    determiner, rest = found.groups()
    # "AN patients" have anorexia nervosa.
    is_acronym = len(determiner) > 1 and determiner.isupper() and not rest.isupper()
    return [phrase if is_acronym or (determiner in "aA" and _is_a_letter(phrase, item_text)) else rest]


def _is_a_letter(phrase: str, item_text: str) -> bool:
    rest = phrase[2:]
    if _AFTER_THE_LETTER.match(rest) or (phrase[0] == "A" and _VOWEL_SOUND.match(rest)):
        return True
    # In running lower-case text an article has no capital: "group A streptococcus".
    return rest[0].islower() and any(f"{letter} A {rest}" in item_text for letter in "abcdefghijklmnopqrstuvwxyz")
