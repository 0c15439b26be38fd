"""Bullets, extra spaces and punctuation. Marks that carry meaning stay: "CD4+", "ER-", "5'", "U.S.", "<5 mg"."""

import re

from corpus.words import has_words
from evaluation.cleaning.context import Context, Offer

_PLAIN = re.compile(r"[^\W_]++(?:[ -][^\W_]++)*+")
_INVISIBLE = dict.fromkeys(map(ord, "\u00ad\u200b\u2060\ufeff"))
# "1. ", "3.type", "(1) ", "1- " and "a) ", but not "1.5 T", "5-HT" or "(18) F".
_NUMBERING = r"\d{1,2}[.)](?:\s|(?=[A-Za-z]{2}))|\(\d{1,2}\)\s(?=\w{3})|\d{1,2} ?-\s(?!\d|and |or |to )|[a-hA-H]\)\s"
_BULLETS = re.compile(rf"(?:\s*+(?:[*•·▪◦‣●○■□➢✓\uf0a7\uf0b7–—-](?!\d)|[*•▪◦‣●]|{_NUMBERING}|>\s(?!\d)))++\s*+")
_TABS = re.compile(r"\t\s*+")
_OPENING = re.compile(r"^(?:[\s,;:!?_/\\|)\]]|\.(?!\d))+")
_SPACE_INSIDE = re.compile(r" (?=[,;:)\]])|(?<=[(\[]) ")
_DOUBLED = re.compile(r"([,;:])(?=\1)")
_CLOSING = " ,;:!?*•·–—_/\\|([…"
_INITIALS = re.compile(r"(?:\b\w\.){2}$|\bspp?\.$")
_SIGNED = re.compile(r"(?:\b\w{1,3}|[A-Z\d])-$")
_PRIMED = re.compile(r"(?:[\ds]|\b[A-Z])['’]$")
_CLOSERS = {"(": ")", "[": "]", '"': '"', "“": "”", "'": "'", "‘": "’"}


def drop_bullets(phrase: str, context: Context) -> Offer | None:
    if not (found := _BULLETS.match(phrase)):
        return None
    return Offer([rest] if (rest := phrase[found.end() :]) else [])


def tidy_punctuation(phrase: str, context: Context) -> Offer | None:
    if _PLAIN.fullmatch(phrase):
        return None
    if not has_words(phrase):
        return Offer([])
    # Cells that were pasted from a spreadsheet.
    tidy = _TABS.sub("; ", phrase.strip())
    while not _PLAIN.fullmatch(tidy) and (tidier := _tidier(tidy)) != tidy:
        tidy = tidier
    return None if tidy == phrase else Offer([tidy])


def _tidier(phrase: str) -> str:
    phrase = " ".join(phrase.translate(_INVISIBLE).split())
    phrase = _DOUBLED.sub("", _SPACE_INSIDE.sub("", phrase))
    return _without_stray_pair(_without_closing_mark(_OPENING.sub("", phrase).rstrip(_CLOSING)))


def _without_closing_mark(phrase: str) -> str:
    is_extra = phrase.endswith((".", "-")) and not _INITIALS.search(phrase) and not _SIGNED.search(phrase)
    return phrase[:-1] if is_extra else phrase


def _without_stray_pair(phrase: str) -> str:
    """Drop brackets or quotation marks that wrap the whole phrase, or that have no partner."""
    if phrase[:1].isalnum() and phrase[-1].isalnum():
        return phrase
    for opener, closer in _CLOSERS.items():
        inside = phrase[1:-1]
        is_apostrophe = closer in "'’"
        if phrase.startswith(opener) and phrase.endswith(closer) and (is_apostrophe or closer not in inside):
            return inside
        if phrase.startswith(opener) and closer not in phrase[1:]:
            return phrase[1:]
        if phrase.endswith(closer) and opener not in phrase[:-1] and not _PRIMED.search(phrase):
            return phrase[:-1]
    return phrase
