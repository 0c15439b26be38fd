"""Narrowing a vocabulary without compiling it again."""

from collections.abc import Iterable
from fnmatch import fnmatchcase
from typing import TYPE_CHECKING

from msgspec import Struct

from corpus.errors import InputError
from vocabulary.compiled.file import CompiledFile, Index
from vocabulary.compiled.layout import Header
from vocabulary.semantic_groups import ABBREVIATIONS, GROUPS

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray


class Subset(Struct, frozen=True, omit_defaults=True):
    """A concept must satisfy each part that is given."""

    # Codes, names, semantic groups or patterns such as "C*". One behind a "-" is taken out of the others.
    types: tuple[str, ...] = ()
    sources: tuple[str, ...] = ()
    # The ids of concepts, each with all that is below it.
    branches: tuple[str, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.types or self.sources or self.branches)


WHOLE = Subset()


def _listed(names: Iterable[str]) -> str:
    known = list(names)
    return ", ".join(known[:30]) + (", …" if len(known) > 30 else "") or "none"


def chosen_types(header: Header, patterns: Iterable[str]) -> set[str]:
    taken: set[str] = set()
    dropped: set[str] = set()
    # A comma parts two patterns, unless it is in a type's name.
    names = {name.casefold() for name in (*header.types, *header.types.values())}
    lists = ([given] if given.removeprefix("-").casefold() in names else given.split(",") for given in patterns)
    for pattern in filter(None, (pattern.strip() for several in lists for pattern in several)):
        (dropped if pattern.startswith("-") else taken).update(_types_like(header, pattern.removeprefix("-")))
    return (taken or set(header.types)) - dropped


def _types_like(header: Header, pattern: str) -> set[str]:
    wanted = pattern.casefold()
    groups = {name.casefold(): name for name in GROUPS} | {key.casefold(): name for key, name in ABBREVIATIONS.items()}
    in_group = GROUPS.get(groups.get(wanted, ""), frozenset())
    found = {
        code
        for code, name in header.types.items()
        if code in in_group
        or fnmatchcase(code.casefold(), wanted)
        or name.casefold() in (wanted, wanted.removesuffix("s"))
    }
    if not found:
        raise InputError(f"The vocabulary has no type {pattern!r}. Its types are: {_listed(header.types)}.")
    return found


def _source_named(header: Header, name: str) -> str:
    for source in header.sources:
        if source.casefold() == name.casefold():
            return source
    raise InputError(f"The vocabulary has no source {name!r}. Its sources are: {_listed(header.sources)}.")


def members(file: CompiledFile, subset: Subset, roots: Iterable[int]) -> "NDArray[np.bool_]":
    """For each live concept, whether it is in the subset. `roots` are the numbers of the branches."""
    import numpy as np

    def listed_under(index: str, keys: Iterable[str]) -> "NDArray[np.bool_]":
        found, table = np.zeros(file.header.concepts, bool), Index(file, index)
        for key in keys:
            found[np.asarray(table[key])] = True
        return found

    inside = np.ones(file.header.concepts, bool)
    if subset.types:
        inside &= listed_under("types", chosen_types(file.header, subset.types))
    if subset.sources:
        inside &= listed_under("sources", [_source_named(file.header, name) for name in subset.sources])
    if subset.branches:
        inside &= _descendants(file, list(roots))
    if not inside.any():
        raise InputError("No concept of the vocabulary is in all of those types, sources and branches.")
    return inside


def _descendants(file: CompiledFile, roots: list[int]) -> "NDArray[np.bool_]":
    import numpy as np

    from vocabulary.compiled.gathering import gather

    found = np.zeros(file.header.concepts, bool)
    level = np.array(roots, np.uint32)
    # The parents in UMLS have cycles, so nothing is visited twice.
    while len(level := np.unique(level[~found[level]])):
        found[level] = True
        level = gather(file.children, level)[0]
    return found
