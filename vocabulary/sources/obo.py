"""OBO 1.2 and 1.4. A term's type is its namespace. Imported ontologies are not fetched."""

import re
from collections import defaultdict
from collections.abc import Iterator

from corpus.errors import excerpt
from corpus.files import Source
from vocabulary.concepts import Concept, Origin
from vocabulary.reading import Reading

# For each tag, its lines' numbers and values.
_Tags = defaultdict[str, list[tuple[int, str]]]

_QUOTED = re.compile(r'"((?:[^"\\]++|\\.)*+)"\s*(\w*)\s*(\w*)')
_COMMENT = re.compile(r"(?<!\\)!")
# Chemists' braces have no ="…".
_QUALIFIERS = re.compile(r'\s\{[^{}=]+="[^{}]*\}?$')
_PROPERTY = re.compile(r'\S*[/:#](title|rights|license|versionInfo)\s+(?:"(.*)"|(\S+))')
_SYNONYM_TAGS = {"synonym": "", "exact_synonym": "exact", "narrow_synonym": "narrow", "broad_synonym": "broad"}


def claims(source: Source) -> bool:
    if source.is_workbook:
        return False
    opening = (line.strip().lower() for line in source.opening(50))
    return source.extension == ".obo" or any(line.startswith(("format-version:", "[term]")) for line in opening)


def read(source: Source, reading: Reading) -> Iterator[Concept]:
    stanzas = _stanzas(source)
    _, _, header = next(stanzas)
    origin = _origin(header, source)
    reading.credit(origin)
    for line, imported in header["import"]:
        source.note(f"{imported} was not imported. Give that file too, if you need its terms.", line)
    namespace = _values(header, "default-namespace")
    for line, kind, tags in stanzas:
        if kind == "[term]":
            yield _concept(source, line, tags, namespace, origin.name)


def _stanzas(source: Source) -> Iterator[tuple[int, str, _Tags]]:
    start, kind = 1, ""
    tags: _Tags = defaultdict(list)
    for number, line in enumerate(map(str.strip, source.lines()), 1):
        tag, colon, value = line.partition(":")
        if line.startswith("["):
            yield start, kind, tags
            start, kind, tags = number, _plain(line).lower(), defaultdict(list)
        elif line and not line.startswith("!"):
            if not colon:
                raise source.error(f"{excerpt(line)} is not of the form “tag: value”.", number)
            tags[tag.strip().lower()].append((number, value.strip()))
    yield start, kind, tags


def _unescaped(text: str) -> str:
    return re.sub(r"\\(.)", lambda found: " " if found[1] in "ntW" else found[1], text) if "\\" in text else text


def _plain(value: str) -> str:
    """Without its comment or its qualifiers."""
    if "!" in value or "{" in value:
        value = _QUALIFIERS.sub("", _COMMENT.split(value, 1)[0].rstrip()).rstrip()
    return _unescaped(value)


def _values(tags: _Tags, tag: str) -> tuple[str, ...]:
    return tuple(filter(None, (_plain(value) for _, value in tags.get(tag, ()))))


def _quoted(source: Source, line: int, value: str) -> tuple[str, str, str]:
    """The text, and the two words that may follow it: a synonym's scope and type."""
    if not (found := _QUOTED.match(value)):
        raise source.error(f"{excerpt(value)} should begin with a text in quotation marks.", line)
    return _unescaped(found[1]).strip(), found[2].lower(), found[3]


def _concept(source: Source, line: int, tags: _Tags, namespace: tuple[str, ...], origin: str) -> Concept:
    ids = _values(tags, "id")
    if len(ids) != 1:
        raise source.error(f"a [Term] needs one id, and this has {len(ids)}.", line)
    names, loose = list(_values(tags, "name") or [""]), []
    for tag, stated in _SYNONYM_TAGS.items():
        for number, value in tags.get(tag, ()):
            name, scope, kind = _quoted(source, number, value)
            # A synonym without a scope is only related, by the standard. HPO marks those that it has discarded.
            scope = "discarded" if kind == "obsolete_synonym" else stated or scope or "related"
            if scope == "exact":
                names.append(name)
            else:
                loose.append((name, scope))
    retired = "true" in map(str.lower, _values(tags, "is_obsolete"))
    if not any(names) and not retired:
        source.note(f"{ids[0]} has no name here.", line)
    return Concept(
        ids[0],
        tuple(dict.fromkeys(names)),
        _values(tags, "namespace") or namespace,
        (origin,),
        _values(tags, "is_a"),
        _values(tags, "alt_id"),
        next((_quoted(source, *definition)[0] for definition in tags["def"]), ""),
        tuple(loose),
        retired,
        _values(tags, "replaced_by"),
    )


def _origin(header: _Tags, source: Source) -> Origin:
    properties = (_PROPERTY.match(value) for _, value in header["property_value"])
    stated = {found[1]: _unescaped(found[2] or found[3] or "") for found in properties if found}
    name = next(iter(_values(header, "ontology")), source.file_name).rpartition("/")[2].partition(".")[0].upper()
    version = next(iter(_values(header, "data-version")), stated.get("versionInfo", ""))
    day = re.search(r"\d{4}-\d\d-\d\d", version)
    licence = stated.get("license") and f"Licence: {stated['license']}"
    credit = ". ".join(filter(None, [stated.get("title"), stated.get("rights"), licence]))
    return Origin(name, day[0] if day else version, credit)
