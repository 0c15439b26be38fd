from msgspec import Struct


class Concept(Struct, frozen=True, array_like=True, omit_defaults=True, gc=False):
    """A concept or, while a source is being read, a part of one. Parts with one id are merged."""

    id: str
    # The preferred name and the exact synonyms. A part that has only synonyms begins with "".
    names: tuple[str, ...] = ()
    types: tuple[str, ...] = ()
    sources: tuple[str, ...] = ()
    parents: tuple[str, ...] = ()
    alt_ids: tuple[str, ...] = ()
    definition: str = ""
    # Broader, narrower and related names, each with that scope. They are searched, but do not name the concept.
    loose_names: tuple[tuple[str, str], ...] = ()
    retired: bool = False
    replaced_by: tuple[str, ...] = ()

    @property
    def name(self) -> str:
        return self.names[0] if self.names else self.id

    @property
    def searched_names(self) -> tuple[str, ...]:
        return self.names + tuple(name for name, _ in self.loose_names) if self.loose_names else self.names


class Origin(Struct, frozen=True):
    """A published vocabulary, and the credit that it is owed."""

    name: str
    version: str = ""
    credit: str = ""
    licensed: bool = False


def uninverted(name: str) -> str | None:
    """Turn "Cancer, Breast" into "Breast Cancer". A name that is not inverted gives None."""
    if name.count(", ") != 1 or " and " in name:
        return None
    head, modifier = name.split(", ")
    return f"{modifier} {head}"
