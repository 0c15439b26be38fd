"""What a reader is told, and what it tells besides the concepts."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Protocol

from msgspec import Struct

from vocabulary.concepts import Concept, Origin


class Selection(Struct, frozen=True):
    """Which of the UMLS's names to take. Other sources are taken whole."""

    # Empty, or "all", means all.
    languages: tuple[str, ...] = ("ENG",)
    sources: tuple[str, ...] = ()
    suppressed: bool = False

    @property
    def language_codes(self) -> set[str]:
        codes = set(map(str.upper, self.languages))
        return set() if "ALL" in codes else codes

    def takes_source(self, source: str) -> bool:
        return not self.sources or source.upper() in map(str.upper, self.sources)

    def takes(self, language: str, source: str) -> bool:
        return self.takes_source(source) and language in (self.language_codes or {language})


@dataclass
class Reading:
    selection: Selection = field(default_factory=Selection)
    origins: dict[str, Origin] = field(default_factory=dict)
    type_names: dict[str, str] = field(default_factory=dict)

    def credit(self, origin: Origin) -> None:
        """Of a source's several files, any one may state its version."""
        if origin.version or origin.name not in self.origins:
            self.origins[origin.name] = origin


class Watcher(Protocol):
    def __call__(self, concepts: Iterable[Concept], total: int | None, /) -> Iterable[Concept]:
        """Pass the concepts through, to show progress: once as they are read, and once as they are indexed."""


def unwatched(concepts: Iterable[Concept], total: int | None) -> Iterable[Concept]:
    return concepts
