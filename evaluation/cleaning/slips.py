"""Telling a slip of the fingers from a different word.

No list holds every real term, so the kind of difference must decide. A changed letter or a missing consonant often
makes another term: dysphagia and dysphasia, myosarcoma and myxosarcoma. Swapped or doubled letters hardly ever do.
"""

import re
from functools import lru_cache

from rapidfuzz.distance import Prefix

# Shorter words lie close together: "trial" and "trail", "casual" and "causal".
_SHORTEST_SAFE = 7
# Parts of words that tell one term from its neighbour.
_CONTRASTS = [
    re.compile(parts)
    for parts in (
        "hypo|hyper", "micro|macro", "inter|intra|infra", "^a[bd](?=[do])", "endo|ecto|exo|eso", "^(?:intro|extro)",
        "^(?:pre|peri|per|para|pro)", "cystein|cystin", "myo|myxo|myco|myelo", "meth|eth", "arter|arthr",
        "ureter|urethr", "ile|ili", "phag|phas|plas|phon|phor", "troph|trop", "ectom|ostom|otom", "(?:ase|ose)s?$",
        "(?:ate|ite|ide)s?$", "(?:ane|ene|yne|ine|one)s?$", "(?:itis|osis)$", "(?:emia|uria)$", "blast|clast",
    )
]  # fmt: skip
_ENDINGS = frozenset(["", *"a ae al an ce cy e ed er es ia ic in ing ly on s t um us y".split()])
# Spellings of one sound.
_SOUNDS = re.compile(
    r"[st](?=ion)|(?<=[a-z]{4})[ae](?=n(?:ce|cy)$)|ph|f|(?<=r)h|(?<=pht)h|(?<=t)h(?=[^aeiouy])|(?<=ain)e$"
)
# Not one that makes a word of its own: benz-o-yl, pseudo-a-phakia, colonoscop-i-es.
_IDLE_VOWEL = re.compile(r"(?<=...)(?:[eu](?=...)|(?<![oy])a(?=....)|i(?=..)(?![aeu]s$))")


def are_different_words(typed: str, other: str) -> bool:
    """Whether they differ in a part that carries meaning, or only as "anemia" and "anemic" do."""
    if any(parts.sub("*", typed) == parts.sub("*", other) for parts in _contrasts_in(other)):
        return True
    stem = Prefix.similarity(typed, other)
    return any({typed[cut:], other[cut:]} <= _ENDINGS for cut in (stem, stem - 1)) and _sound(typed) != _sound(other)


@lru_cache(maxsize=1 << 15)
def _contrasts_in(word: str) -> list[re.Pattern[str]]:
    return [parts for parts in _CONTRASTS if parts.search(word)]


def is_safe_slip(typed: str, meant: str) -> bool:
    """Enough to correct by the item's own word: a stumble, a vowel left out, or another spelling of one sound."""
    if len(meant) < _SHORTEST_SAFE:
        return False
    if is_stumble(typed, meant) or _sound(typed) == _sound(meant):
        return True
    place = Prefix.similarity(typed, meant)
    return typed[place:] == meant[place + 1 :] and _IDLE_VOWEL.match(meant, place) is not None


def is_stumble(typed: str, meant: str) -> bool:
    """Two letters swapped, or one doubled or not."""
    place = Prefix.similarity(typed, meant)
    wrong, right = typed[place:], meant[place:]
    if len(wrong) == len(right):
        return len(meant) > _SHORTEST_SAFE and len(right) > 2 and wrong == right[1] + right[0] + right[2:]
    shorter, longer = sorted((wrong, right), key=len)
    return longer == meant[place - 1] + shorter


def _sound(word: str) -> str:
    return _SOUNDS.sub(lambda found: {"t": "s", "s": "s", "ph": "f", "f": "f"}.get(found[0], ""), word)
