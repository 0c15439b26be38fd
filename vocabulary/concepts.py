from msgspec import Struct


class Concept(Struct, frozen=True, array_like=True, gc=False):
    id: str
    # The preferred name comes first.
    names: tuple[str, ...]
    alt_ids: tuple[str, ...] = ()
    types: tuple[str, ...] = ()
    parents: tuple[str, ...] = ()

    @property
    def name(self) -> str:
        return self.names[0]
