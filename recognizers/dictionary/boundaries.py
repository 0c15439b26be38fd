"""Words beside a name that belong to its mention, though the vocabulary has no name with them."""

from recognizers.english import EMPTY_HEADS, forms_of
from recognizers.matches import Match
from recognizers.words import Words

# These pick out a form of a condition. Words for how bad it is or what caused it ("severe", "induced") do not.
_SUBTYPES = forms_of(
    """
    autosomal bilateral classic classical congenital dominant familial hereditary idiopathic inherited
    isolated nonsyndromic recessive sporadic syndromic unilateral
    """
)
_SUBTYPE_PAIRS = {("x", "linked"), ("non", "syndromic")}
_LONGEST_TYPE = 3


def widened(words: Words, match: Match) -> Match:
    forms, first, after = words.forms, match.first, match.after
    while words.is_joined(first):
        if words.is_joined(first - 1) and (forms[first - 2], forms[first - 1]) in _SUBTYPE_PAIRS:
            first -= 2
        elif forms[first - 1] in _SUBTYPES:
            first -= 1
        else:
            break
    if words.is_joined(after):
        if forms[after] in EMPTY_HEADS and forms[after - 1] not in EMPTY_HEADS:
            after += 1
        elif forms[after] == "type" and words.is_joined(after + 1) and _is_a_type(words.written[after + 1]):
            after += 2
    return match if (first, after) == match[:2] else Match(first, after, match.readings, match.score)


def _is_a_type(written: str) -> bool:
    return len(written) <= _LONGEST_TYPE and not written[0].islower()
