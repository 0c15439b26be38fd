"""Names whose words the text has shared out or turned round."""

from collections.abc import Iterator

from recognizers.dictionary.accidents import is_in_a_compound, may_be_an_article
from recognizers.dictionary.lookup import Lookup
from recognizers.english import CONJUNCTIONS
from recognizers.matches import Match
from recognizers.words import Words

_LONGEST_PART = 3
_MOST_CONJUNCTS = 12


def turned_round(words: Words, lookup: Lookup) -> Iterator[Match]:
    """Read "carcinoma of the colon" as "colon carcinoma"."""
    forms = words.forms
    for of in _places_of("of", forms):
        if not (words.is_joined(of) and words.is_joined(of + 1)):
            continue
        first = after = of + 1 + (forms[of + 1] == "the")
        longest = None
        while after - first < _LONGEST_PART and words.goes_on(after):
            after += 1
            if not lookup.begins_a_name(forms[first:after]):
                break
            longest = lookup.reworded(words, [*range(first, after), of - 1], of - 1, after) or longest
        if longest:
            yield longest


def _places_of(form: str, forms: list[str]) -> Iterator[int]:
    place = -1
    for _ in range(forms.count(form)):
        yield (place := forms.index(form, place + 1))


def coordinated(words: Words, match: Match, lookup: Lookup) -> Match:
    """Widen "ovarian cancer" to "breast and ovarian cancer", if "breast cancer" is a name too."""
    if match.after - match.first < 2:
        return match
    name = range(match.first, match.after)
    for _ in range(_MOST_CONJUNCTS):
        end = _conjunct_end(words, match.first, in_a_list=len(match.readings) > 1)
        if end is None:
            break
        if not (conjunct := _conjunct(words, end, name, lookup)):
            break
        readings, keys = conjunct.readings + match.readings, conjunct.keys + match.keys
        match = Match(conjunct.first, match.after, readings, min(match.score, conjunct.score), keys=keys)
    return match


def continued(words: Words, match: Match, lookup: Lookup) -> Match:
    """Widen "hepatitis B" to "hepatitis B and C", and "cancer of the breast" to "cancer of the breast and ovary"."""
    forms, first, last = words.forms, match.first, match.after - 1
    if first == last or last + 2 >= len(forms) or len(match.readings) > 1:
        return match
    shared = [first] if forms[first + 1] == "of" else []
    longer = match
    for _ in range(_MOST_CONJUNCTS):
        place = longer.after
        is_final = place < len(forms) and forms[place] in CONJUNCTIONS
        if words.gaps[place].strip() not in (("", ",") if is_final else (",",)):
            break
        place += is_final
        if place == len(forms) or (is_final and not words.is_joined(place)) or _begins_its_own(words, place, lookup):
            break
        conjunct = lookup.reworded(
            words, [place, *shared] if shared else [*range(first, last), place], first, place + 1
        )
        if not conjunct:
            break
        readings, keys = longer.readings + conjunct.readings, longer.keys + conjunct.keys
        longer = Match(first, place + 1, readings, min(longer.score, conjunct.score), keys=keys)
        if is_final:
            return longer
    return match


def _begins_its_own(words: Words, place: int, lookup: Lookup) -> bool:
    """It is a name by itself, or begins one with the next word, or belongs to that word."""
    if may_be_an_article(words, place) or is_in_a_compound(words, place):
        return True
    is_a_beginning = words.goes_on(place + 1) and lookup.begins_a_name(words.forms[place : place + 2])
    return is_a_beginning or lookup.reworded(words, [place], place, place + 1) is not None


def _conjunct_end(words: Words, place: int, *, in_a_list: bool) -> int | None:
    end = place
    while end > 0 and words.forms[end - 1] in CONJUNCTIONS and words.gaps[end].strip() in ("", "/"):
        end -= 1
    mark = words.gaps[end].strip()
    if end < place:
        return end if mark in ("", ",") else None
    return end if mark in ("/", "-") or (in_a_list and mark == ",") else None


def _conjunct(words: Words, end: int, name: range, lookup: Lookup) -> Match | None:
    # A word that names something by itself is not waiting for a head: "stroke and heart disease".
    if end == 0 or lookup.reworded(words, [end - 1], end - 1, end):
        return None
    for first in range(max(end - _LONGEST_PART, 0), end):
        if all(map(words.is_joined, range(first + 1, end))):
            for start in range(1, len(name)):
                if conjunct := lookup.reworded(words, [*range(first, end), *name[start:]], first, end):
                    return conjunct
    return None
