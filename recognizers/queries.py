"""The parts of a search query that are not about its subject: operators, field tags, authors and citations."""

import re

# Keeps the offsets, and no name reaches across it.
BLANK = "\0"
# A query or a title. In anything longer, writers define their acronyms and cite no one by initials.
LONGEST_QUERY = 300

_SUBJECT_FIELDS = (
    r"ti|tiab|ab|tw|mh|majr|sh|nm|ot|all(?: fields)?|title(?:/abstract)?|text words?|mesh[a-z ]*|subheading"
)
_OTHER_FIELDS = (
    r"1?au|auth|[fl]au|(?:first |last |full )?author(?: name)?|ad|affiliation|ta|jour|journal|la|language|pt|ptyp"
    r"|publication type|[pem]dat|dp|vi|volume|ip|issue|pg|page|uid|pmid|sb|filter"
)
_TAG = re.compile(rf"\[ ?(?:(?:{_SUBJECT_FIELDS})(?::noexp)?|({_OTHER_FIELDS})) ?\]", re.IGNORECASE)
_OPERATOR = re.compile(r"\b(?:AND|OR|NOT)\b")
_TERM_BOUNDARY = re.compile(rf"{_OPERATOR.pattern}|[()\]\n]")
# "Rouse MS" and "VP Lehto". Three capitals are more often an acronym than initials.
_SURNAME = r"[A-Z][a-z'’]+(?:-?[A-Z][a-z]+)?"
_INITIALS = re.compile(
    rf"\b{_SURNAME},? ([A-Z]{{2}})(?=\s*(?:$|[,;.\"]|\d{{4}}|and\b|AND\b|et al))|^\s*([A-Z]{{2}}) {_SURNAME}\s*$"
)
# Words with these endings describe what follows them, as in "Relapsing MS".
_NO_SURNAME = re.compile(r"[a-z]{3}(?:ing|ive|ic|al|ary|ed|ent|ile|ous|oid)\b|\b(?:Acute|Early|Severe|Adult|In|Of)\b")


def without_citations(text: str) -> str:
    """The text with those parts blanked."""
    spans: list[tuple[int, int]] = []
    free = 0
    for tag in _TAG.finditer(text) if "[" in text else ():
        spans.append((_term_start(text, free, tag.start()) if tag[1] else tag.start(), tag.end()))
        free = tag.end()
    if len(text) <= LONGEST_QUERY:
        spans += [found.span(1 if found[1] else 2) for found in _INITIALS.finditer(text) if _is_author(found[0])]
        spans += [] if text.isupper() else [found.span() for found in _OPERATOR.finditer(text)]
    if not spans:
        return text
    letters = list(text)
    for start, end in spans:
        letters[start:end] = BLANK * (end - start)
    return "".join(letters)


def _is_author(words: str) -> bool:
    return not _NO_SURNAME.search(words)


def _term_start(text: str, free: int, tag: int) -> int:
    """A tag governs the quotation before it, or else all that follows the last operator."""
    free = max(free, tag - LONGEST_QUERY)
    before = text[free:tag].rstrip()
    if before.endswith('"') and (opening := before.rfind('"', 0, -1)) >= 0:
        return free + opening
    return free + max((found.end() for found in _TERM_BOUNDARY.finditer(before)), default=0)
