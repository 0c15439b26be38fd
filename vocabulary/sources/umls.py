"""The UMLS Metathesaurus in Rich Release Format. Each file gives its own part of a concept, so none need be sorted."""

import re
from collections.abc import Callable, Iterator
from functools import cache
from itertools import groupby
from operator import itemgetter

from corpus.errors import InputError
from corpus.files import Source
from vocabulary.concepts import Concept, Origin
from vocabulary.reading import Reading

_CREDIT = "UMLS Metathesaurus, U.S. National Library of Medicine. For use under a UMLS licence only."
_NAME_ROW = re.compile(rb"(?:\xef\xbb\xbf)?\w+\|[A-Z]{3}\|\w\|(?:[^|\n]*\|){15}")
_FILE_NAME = re.compile(r"(mr[a-z]+)\.rrf(?:\.aa)?")
# Obsolete, suppressed by an editor, and suppressed by its source and term type.
_SUPPRESSED = frozenset("OEY")
_cui = itemgetter(0)


def _kind(source: Source) -> str:
    found = _FILE_NAME.fullmatch(source.file_name)
    return found[1] if found else ""


def claims(source: Source) -> bool:
    return bool(_kind(source) or _NAME_ROW.match(source.start))


def files_of_release(files: list[Source]) -> list[Source]:
    found = [file for file in files if _kind(file) in _PARTS]
    # The full release also has a tiny sample, and the Metathesaurus itself is in META.
    return [file for file in found if "/meta/" in file.name.lower()] or found


def check_files(files: list[Source]) -> None:
    rrf = {_kind(file) or "mrconso": file for file in files if claims(file)}
    if rrf and "mrconso" not in rrf:
        raise InputError("The UMLS's names are in MRCONSO.RRF. Give that file too.")
    if rrf and "mrsty" not in rrf:
        rrf["mrconso"].note("without MRSTY.RRF, the concepts have no semantic types.")


def read(source: Source, reading: Reading) -> Iterator[Concept]:
    release = re.search(r"(?<![a-z0-9])20\d\dA[A-D](?![a-z])", source.name, re.IGNORECASE)
    reading.credit(Origin("UMLS", release[0].upper() if release else "", _CREDIT, licensed=True))
    if part := _PARTS.get(_kind(source) or "mrconso"):
        yield from part(source, reading)
    else:
        source.note("Goldsmith has no use for this file.")


def _rows(source: Source, columns: range, holding: str = "") -> Iterator[list[str]]:
    for number, line in enumerate(source.lines(), 1):
        if holding in line:
            # Every row ends with a separator, and nothing is quoted.
            cells = line.split("|")
            if len(cells) - 1 in columns:
                yield cells
            elif not line.isspace():
                raise source.error(f"this row has {len(cells) - 1} columns, and should have {columns[-1]}.", number)


def _names(source: Source, reading: Reading) -> Iterator[Concept]:
    selection = reading.selection
    is_selected = cache(selection.takes)
    unwanted = frozenset() if selection.suppressed else _SUPPRESSED
    seen: set[tuple[str, str]] = set()
    unselected = suppressed = 0
    for cui, rows in groupby(_rows(source, range(18, 19)), _cui):
        names, found_in = [""], []
        for _, language, status, _, form, _, is_preferred, _, _, _, _, sab, _, _, name, _, suppress, _, _ in rows:
            seen.add((language, sab))
            if not is_selected(language, sab):
                unselected += 1
            elif suppress in unwanted:
                suppressed += 1
            else:
                # Each language has its preferred name, and English comes first.
                if status == "P" and form == "PF" and is_preferred == "Y" and (language == "ENG" or not names[0]):
                    names[0] = name
                names.append(name)
                found_in.append(sab)
        if found_in:
            yield Concept(cui, tuple(dict.fromkeys(names)), (), tuple(dict.fromkeys(found_in)))

    for place, (kind, wanted) in enumerate({"language": selection.language_codes, "source": selection.sources}.items()):
        present = {pair[place].upper() for pair in seen}
        if missing := {name.upper() for name in wanted} - present:
            raise source.error(f"it has no {kind} {min(missing)}. It has: {', '.join(sorted(present)) or 'none'}.")
    if unselected or suppressed:
        source.note(f"left out {unselected:,} name(s) of other languages or sources, and {suppressed:,} suppressed.")


def _types(source: Source, reading: Reading) -> Iterator[Concept]:
    for cui, rows in groupby(_rows(source, range(4, 7)), _cui):
        types = {row[1]: row[3] for row in rows}
        reading.type_names.update(types)
        yield Concept(cui, types=tuple(types))


def _parents(source: Source, reading: Reading) -> Iterator[Concept]:
    is_selected = cache(reading.selection.takes_source)
    # REL is what the second concept is to the first. Counting from the end also reads files that lack SRUI.
    for cui, rows in groupby(_rows(source, range(15, 17), "|PAR|"), _cui):
        current = (row for row in rows if row[3] == "PAR" and row[4] != cui and row[-3] not in _SUPPRESSED)
        if parents := dict.fromkeys(row[4] for row in current if is_selected(row[-7])):
            yield Concept(cui, parents=tuple(parents))


def _definitions(source: Source, reading: Reading) -> Iterator[Concept]:
    # A definition does not say its language. The sources that are translations end in its code.
    translated = re.compile(r"(?<=...)(?:CZE|DUT|FRE|GER|ITA|JPN|NOR|POR|RUS|SCR|SPA|SWE|POL|FIN|LAV)$")
    for cui, _, _, _, sab, definition, suppress, *_ in _rows(source, range(8, 9)):
        language = found[0] if (found := translated.search(sab)) else "ENG"
        if reading.selection.takes(language, sab) and suppress not in _SUPPRESSED:
            yield Concept(cui, definition=definition)


def _history(source: Source, reading: Reading) -> Iterator[Concept]:
    for cui, _, relation, _, _, successor, *_ in _rows(source, range(7, 8)):
        # SUBX marks a live concept that a subset left out. Only SY is a merger; the others name related concepts.
        if relation != "SUBX":
            yield Concept(cui, retired=True, replaced_by=(successor,) if relation == "SY" else ())


_PARTS: dict[str, Callable[[Source, Reading], Iterator[Concept]]] = {
    "mrconso": _names,
    "mrsty": _types,
    "mrrel": _parents,
    "mrdef": _definitions,
    "mrcui": _history,
}
