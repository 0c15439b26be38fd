"""The parts of a search query that are not about its subject: operators, field tags, authors and citations."""

import re
from collections.abc import Callable

from corpus.words import name_form
from recognizers.english import CLOSED_CLASS, GENERAL_WORDS, forms_of

# Keeps the offsets, and no name reaches across it.
BLANK = "\0"
# A query or a title. In anything longer, writers define their acronyms and cite no one by initials.
LONGEST_QUERY = 300

_SUBJECT_FIELDS = (
    r"ti|tiab|ab|tw|mh|majr|sh|nm|ot|all(?: fields)?|title(?:/abstract)?|text words?|mesh[a-z ]*|subheading"
)
_OTHER_FIELDS = {
    "author": r"1?au|auth|lau|(?:first |last )?author(?: name)?",
    "full_name": r"fau|full author(?: name)?",
    "title": r"ad|affiliation|ta|jour|journal",
    "kind": r"pt|ptyp|publication type",
    "word": r"la|language|[pem]dat|dp|vi|volume|ip|issue|pg|page|uid|pmid|sb|filter",
}
_NAMED_FIELDS = "|".join(f"(?P<{kind}>{fields})" for kind, fields in _OTHER_FIELDS.items())
_TAG = re.compile(rf"\[ ?(?:(?:{_SUBJECT_FIELDS})(?::noexp)?|{_NAMED_FIELDS}) ?\]", re.IGNORECASE)
_PARTICLES = r"(?:(?i:van|von|de[lnr]?|d[aiu]|l[ae])\s+){0,3}"
# "Wu" is a surname, but "wu" cannot be told from the initials of "obrien ke".
_INITIALS = r"(?:(?:\s+[^\W\d]\.?){1,3}|\s+(?:[a-z]{2}|[A-Z]{2,3}|(?:\w[.-]){1,3}\w?))?(?:\s+(?i:[js]r\.?|2nd|3rd))?"
# How much of what comes before a tag is its term. Only a capital can show where a title begins.
_TERMS = {
    kind: re.compile(rf"(?<!\S)(?:{term})$")
    for kind, term in {
        "author": rf"[A-Z]{{2}} [A-Z][a-z]\S+|{_PARTICLES}\S+{_INITIALS}",
        "full_name": rf"{_PARTICLES}(?:\S+\s+)?\S+{_INITIALS}",
        "title": r"[A-Z].*",
        "kind": r"(?:(?i:case|clinical|comparative|controlled|meta|practice|randomi[sz]ed|systematic)\s+){0,3}\S+",
        "word": r"\S+",
    }.items()
}
_OPERATOR = re.compile(r"\b(?:AND|OR|NOT)\b")
_TERM_BOUNDARY = re.compile(rf"{_OPERATOR.pattern}|[()\]\n]")
# "Rouse MS" and "VP Lehto". Three capitals are more often an acronym than initials.
_SURNAME = r"[A-Z][a-z'’]+(?:-?[A-Z][a-z]+)?"
_AUTHORS = (
    re.compile(rf'\b(?P<surname>{_SURNAME}),? (?P<initials>[A-Z]{{2}})(?=\s*(?:$|[,;."]|\d{{4}}|and\b|AND\b|et al))'),
    re.compile(rf"^\s*(?P<initials>[A-Z]{{2}}) (?P<surname>{_SURNAME})\s*$"),
)
_TWO_CAPITALS = re.compile(r"[A-Z]{2}")
# Words that go with an acronym, as in "Relapsing MS", "Prior MI" and "MI Prevention".
_NO_SURNAMES_ENDING = re.compile(r"[a-z]{3}(?:ing|ive|ic|al|ary|ed|ent|ile|ous|oid|tion|sis|apy|ogy|ity)$")
_NO_SURNAMES = (
    CLOSED_CLASS
    | GENERAL_WORDS
    | forms_of(
        """
    adult anterior care childhood drug early first gene human inferior late mild mouse murine new old outcome post pre
    prior review risk severe study trial
    """
    )
)
# What follows a journal's name in "Stroke. 2004 Jan;35(1):123".
_ISSUE = re.compile(r"[.,]? (?:19|20)\d\d(?: [A-Z][a-z]{2}(?: \d\d?)?)?[;,] ?\d+ ?[(:]")
_FULL_STOP = re.compile(r"[.?!] ")
_LONGEST_JOURNAL = 5


def without_citations(text: str, is_name: Callable[[str], object]) -> str:
    """The text with those parts blanked. A word that is a concept's name is not taken for a surname."""
    spans: list[tuple[int, int]] = []
    free = 0
    for tag in _TAG.finditer(text) if "[" in text else ():
        spans.append((_term_start(text, free, tag.start(), tag.lastgroup) if tag.lastgroup else tag.start(), tag.end()))
        free = tag.end()
    if len(text) <= LONGEST_QUERY:
        if ":" in text or "(" in text:
            spans += filter(None, (_journal(text, issue.start()) for issue in _ISSUE.finditer(text)))
        if _TWO_CAPITALS.search(text):
            spans += _capitals_that_are_no_acronyms(text, is_name)
    if not spans:
        return text
    letters = list(text)
    for start, end in spans:
        letters[start:end] = BLANK * (end - start)
    return "".join(letters)


def _capitals_that_are_no_acronyms(text: str, is_name: Callable[[str], object]) -> list[tuple[int, int]]:
    if text.isupper():
        return []
    authors = (found for form in _AUTHORS for found in form.finditer(text))
    initials = [found.span("initials") for found in authors if _is_surname(found["surname"], is_name)]
    return initials + [found.span() for found in _OPERATOR.finditer(text)]


def _is_surname(word: str, is_name: Callable[[str], object]) -> bool:
    return not (name_form(word) in _NO_SURNAMES or _NO_SURNAMES_ENDING.search(name_form(word)) or is_name(word))


def _journal(text: str, end: int) -> tuple[int, int] | None:
    start = max((stop.end() for stop in _FULL_STOP.finditer(text, 0, end)), default=0)
    return (start, end) if len(text[start:end].split()) <= _LONGEST_JOURNAL else None


def _term_start(text: str, free: int, tag: int, kind: str) -> int:
    """A tag governs the quotation before it, or else a term of its kind that follows the last operator."""
    free = max(free, tag - LONGEST_QUERY)
    before = text[free:tag].rstrip()
    if before.endswith('"') and (opening := before.rfind('"', 0, -1)) >= 0:
        return free + opening
    start = max((found.end() for found in _TERM_BOUNDARY.finditer(before)), default=0)
    term = _TERMS[kind].search(before[start:])
    return free + start + (term.start() if term else 0)
