"""Abbreviations that a text defines, as in "myocardial infarction (MI)".

The letters are aligned from right to left, after Schwartz and Hearst (2003).
"""

import re
from bisect import bisect_left
from collections.abc import Iterator
from typing import NamedTuple

from recognizers.words import Words

_BRACKETED = re.compile(r"\( ?([^\W_][\w-]{1,9})(?<!-) ?[);,]")
_CLAUSE_END = re.compile(r"[;:()\[\]]|\.\s")


class Definition(NamedTuple):
    short_form: str
    # The words of the long form. The short form is word `after`.
    first: int
    after: int


def definitions(words: Words) -> Iterator[Definition]:
    for found in _BRACKETED.finditer(words.text):
        short_form = found[1]
        if short_form.lower() != short_form:
            after = bisect_left(words.starts, found.start())
            if (first := _long_form_start(words, short_form, after)) is not None:
                yield Definition(short_form, first, after)


def _long_form_start(words: Words, short_form: str, after: int) -> int | None:
    letters = [letter for letter in short_form.removesuffix("s").lower() if letter.isalpha()]
    # The initials may be those of the Latin, in which the adjective comes last.
    if (
        1 < len(letters) <= after
        and [form[0] for form in reversed(words.forms[after - len(letters) : after])] == letters
    ):
        return after - len(letters)
    earliest = max(after - min(len(letters) + 5, 2 * len(letters) + 1), 0)
    for place in range(after - 1, earliest - 1, -1) if letters else ():
        word = words.written[place].lower()
        end = len(word)
        while len(letters) > 1 and (end := word.rfind(letters[-1], 0, end)) >= 0:
            letters.pop()
        # The first letter must begin a word, and not be one that is already used.
        if len(letters) == 1 and end and word[0] == letters[0]:
            return place
        if _CLAUSE_END.search(words.gaps[place]):
            break
    return None
