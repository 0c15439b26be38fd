"""From concepts to a compiled file. The same concepts always give the same bytes."""

import hashlib
from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import accumulate, chain
from pathlib import Path

import marisa_trie
import msgspec

from corpus.errors import InputError
from corpus.files import replacing
from corpus.identifiers import parse_id
from corpus.words import name_key
from vocabulary.concepts import Concept
from vocabulary.layout import FORMAT_VERSION, Header, write_layout

# For each key, the numbers of its concepts, best first.
_Index = dict[str, list[int]]


def compile_vocabulary(concepts: Iterable[Concept], path: Path) -> Header:
    merged = _merged(concepts)
    if not merged:
        raise InputError("The vocabulary holds no concepts.")
    records = [msgspec.msgpack.encode(concept) for concept in merged]
    names = _name_index(merged)
    sections = {
        "concepts": b"".join(records),
        "concept_starts": array("Q", accumulate(map(len, records), initial=0)).tobytes(),
        **_index_sections("names", names),
        **_index_sections("ids", _id_index(merged)),
    }
    header = Header(
        version=FORMAT_VERSION,
        digest=hashlib.sha256(sections["concepts"]).hexdigest(),
        concepts=len(merged),
        names=sum(len(concept.names) for concept in merged),
        most_words=max((key.count(" ") for key in names), default=0),
        types=sorted({kind for concept in merged for kind in concept.types}),
    )
    with replacing(path) as file:
        write_layout(file, header, sections)
    return header


def _merged(concepts: Iterable[Concept]) -> list[Concept]:
    """Rows with one id make one concept, so a table may give a row to each name."""
    rows: defaultdict[tuple[str, str], list[Concept]] = defaultdict(list)
    for concept in concepts:
        rows[parse_id(concept.id)].append(concept)
    return [same[0] if len(same) == 1 else _union(same) for same in rows.values()]


def _union(rows: list[Concept]) -> Concept:
    ids, *fields = zip(*map(msgspec.structs.astuple, rows), strict=True)
    return Concept(ids[0], *(tuple(dict.fromkeys(chain(*values))) for values in fields))


def _name_index(concepts: list[Concept]) -> _Index:
    preferred = ((name_key(concept.name), number) for number, concept in enumerate(concepts))
    synonyms = ((name_key(name), number) for number, concept in enumerate(concepts) for name in concept.names[1:])
    stated = _index(chain(preferred, synonyms))
    # A name that we derived never makes a stated one ambiguous.
    return _index(_uninverted(concepts)) | stated


def _uninverted(concepts: list[Concept]) -> Iterator[tuple[str, int]]:
    """MeSH files "Breast Cancer" under "Cancer, Breast"."""
    for number, concept in enumerate(concepts):
        for name in concept.names:
            if name.count(", ") == 1 and " and " not in name:
                head, modifier = name.split(", ")
                yield name_key(f"{modifier} {head}"), number


def _id_index(concepts: list[Concept]) -> _Index:
    primary = ((parse_id(concept.id)[1], number) for number, concept in enumerate(concepts))
    alternate = ((parse_id(alt)[1], number) for number, concept in enumerate(concepts) for alt in concept.alt_ids)
    return _index(chain(primary, alternate))


def _index(entries: Iterable[tuple[str, int]]) -> _Index:
    index: _Index = {}
    for key, number in dict.fromkeys(entries):
        if key:
            index.setdefault(key, []).append(number)
    return index


def _index_sections(name: str, index: _Index) -> dict[str, bytes]:
    trie = marisa_trie.Trie(index)
    in_key_order = [index[key] for key in sorted(index, key=trie.key_id)]
    return {
        name: trie.tobytes(),
        f"{name}_starts": array("I", accumulate(map(len, in_key_order), initial=0)).tobytes(),
        f"{name}_concepts": array("I", chain.from_iterable(in_key_order)).tobytes(),
    }
