"""Names whose words the text has shared out or turned round."""

from collections.abc import Iterator
from itertools import compress, count

from recognizers.dictionary.lookup import Lookup
from recognizers.english import CLOSED_CLASS, CONJUNCTIONS
from recognizers.matches import Match
from recognizers.words import Words

_LONGEST_PART = 3
_MOST_CONJUNCTS = 12


def turned_round(words: Words, lookup: Lookup) -> Iterator[Match]:
    """Read "carcinoma of the colon" as "colon carcinoma"."""
    forms = words.forms
    for of in compress(count(), map("of".__eq__, forms)):
        if not (words.is_joined(of) and words.is_joined(of + 1)):
            continue
        first = after = of + 1 + (forms[of + 1] == "the")
        longest = None
        while after - first < _LONGEST_PART and words.is_joined(after) and forms[after] not in CLOSED_CLASS:
            after += 1
            if not lookup.begins_a_name(forms[first:after]):
                break
            longest = lookup.reworded(words, [*range(first, after), of - 1], of - 1, after) or longest
        if longest:
            yield longest


def coordinated(words: Words, match: Match, lookup: Lookup) -> Match:
    """Widen "ovarian cancer" to "breast and ovarian cancer", if "breast cancer" is a name too."""
    if match.after - match.first < 2:
        return match
    shared = [range(start, match.after) for start in range(match.first + 1, match.after)]
    for _ in range(_MOST_CONJUNCTS):
        end = _conjunct_end(words, match.first, in_a_list=len(match.readings) > 1)
        if end is None or not (conjunct := _conjunct(words, end, shared, lookup)):
            break
        readings, keys = conjunct.readings + match.readings, conjunct.keys + match.keys
        match = Match(conjunct.first, match.after, readings, min(match.score, conjunct.score), keys=keys)
    return match


def _conjunct_end(words: Words, place: int, *, in_a_list: bool) -> int | None:
    end = place
    while end > 0 and words.forms[end - 1] in CONJUNCTIONS and words.gaps[end].strip() in ("", "/"):
        end -= 1
    mark = words.gaps[end].strip()
    if end < place:
        return end if mark in ("", ",") else None
    return end if mark in ("/", "-") or (in_a_list and mark == ",") else None


def _conjunct(words: Words, end: int, shared: list[range], lookup: Lookup) -> Match | None:
    # A word that names something by itself is not waiting for a head: "stroke and heart disease".
    if end == 0 or lookup.reworded(words, [end - 1], end - 1, end):
        return None
    for first in range(max(end - _LONGEST_PART, 0), end):
        if all(map(words.is_joined, range(first + 1, end))):
            for head in shared:
                if conjunct := lookup.reworded(words, [*range(first, end), *head], first, end):
                    return conjunct
    return None
