"""A vocabulary as a study or a command uses it: a compiled file, narrowed to a subset, under an overlay."""

import copy
import io
from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace

from corpus.errors import InputError
from corpus.words import name_form, name_key
from vocabulary.compiled.file import CompiledFile
from vocabulary.compiled.layout import Standing, map_file
from vocabulary.compiled.merging import union
from vocabulary.concepts import Concept
from vocabulary.overlays import NOTHING_ADDED, Overlay
from vocabulary.reading import Reading
from vocabulary.search_words import one_edit_from
from vocabulary.subsets import WHOLE, Subset, members

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from vocabulary.compiled.word_index import WordIndex

_REMEMBERED = 1 << 15
_LONGEST_SUCCESSION = 20


class Layer:
    """A compiled file, and which of its live concepts are in use."""

    def __init__(self, file: CompiledFile) -> None:
        self.file = file
        # None means all.
        self.allowed: NDArray[np.bool_] | None = None

    @cached_property
    def words(self) -> "WordIndex":
        from vocabulary.compiled.word_index import WordIndex

        return WordIndex(self.file)

    def allows(self, number: int) -> bool:
        return number < self.file.header.concepts and (self.allowed is None or bool(self.allowed[number]))

    def follow(self, concept_id: str) -> int | None:
        """The concept with this id or, if it was replaced by one other, the last of its successors."""
        number = self.file.find(concept_id)
        for _ in range(_LONGEST_SUCCESSION):
            if number is None or number < self.file.header.concepts:
                break
            successors = self.file.concept(number).replaced_by
            if len(successors) != 1 or (successor := self.file.find(successors[0])) is None:
                break
            number = successor
        return number


class Vocabulary:
    """A subset narrows which concepts a name can stand for. Every id is still known."""

    def __init__(self, path: Path, subset: Subset = WHOLE, overlay: Overlay = NOTHING_ADDED) -> None:
        self.base = Layer(CompiledFile(map_file(path), path.name))
        self.header, self.subset = self.base.file.header, subset
        if subset:
            self.base.allowed = members(self.base.file, subset, map(self._branch, subset.branches))
        self.layers = [self._compile(overlay), self.base] if overlay.concepts else [self.base]
        self.named = lru_cache(_REMEMBERED)(self._named)
        self.with_id = lru_cache(_REMEMBERED)(self._with_id)
        self.words_like = lru_cache(_REMEMBERED)(self._words_like)
        self.includes = lru_cache(_REMEMBERED)(self._includes)

        # For each clustered id, its cluster.
        self.clusters: dict[str, tuple[str, ...]] = {}
        self.add_clusters(overlay.clusters)

    def add_clusters(self, clusters: Iterable[Iterable[str]]) -> None:
        """Before any use. Should a newer vocabulary merge two clusters' members, they still do not chain."""
        for cluster in clusters:
            ids = tuple(i for i in dict.fromkeys(map(self.current_id, cluster)) if i not in self.clusters)
            self.clusters.update(dict.fromkeys(ids, ids))

    def with_clusters(self, clusters: Iterable[Iterable[str]]) -> "Vocabulary":
        """The same concepts and names, under these clusters alone."""
        other = copy.copy(self)
        other.clusters, other.includes = {}, lru_cache(_REMEMBERED)(other._includes)
        other.add_clusters(clusters)
        return other

    def _branch(self, concept_id: str) -> int:
        number = self.base.follow(concept_id)
        if number is None or number >= self.header.concepts:
            raise InputError(f"The vocabulary has no concept {concept_id!r} to take the branch of.")
        return number

    def _compile(self, overlay: Overlay) -> Layer:
        from vocabulary.compiled.compiler import compile_vocabulary

        def whole(added: Concept) -> Concept:
            number = self.base.follow(added.id)
            return added if number is None else replace(union([self.base.file.concept(number), added]), retired=False)

        compile_vocabulary(map(whole, overlay.concepts), content := io.BytesIO(), Reading())
        return Layer(CompiledFile(content.getbuffer(), "the overlay"))

    def _with_id(self, concept_id: str) -> Concept | None:
        """An alternate or replaced id gives the concept that it stands for. A retired one gives what is known of it."""
        number = self.base.follow(concept_id)
        concept = None if number is None else self.base.file.concept(number)
        for layer in self.layers[:-1]:
            if (added := layer.file.find(concept.id if concept else concept_id)) is not None:
                return layer.file.concept(added)
        return concept

    def current_id(self, concept_id: str) -> str:
        return concept.id if (concept := self.with_id(concept_id)) else concept_id

    def counted_as(self, concept_id: str) -> str:
        """One id for all the members of a cluster."""
        return self.clusters.get(concept_id, (concept_id,))[0]

    def _includes(self, concept_id: str) -> bool:
        """Whether the subset or the overlay has it, or any concept of its cluster."""
        numbers = (
            (layer, layer.follow(i)) for i in self.clusters.get(concept_id, [concept_id]) for layer in self.layers
        )
        return not self.subset or any(number is not None and layer.allows(number) for layer, number in numbers)

    def _named(self, phrase: str) -> tuple[Concept, ...]:
        """The concepts with this name, those that prefer it first."""
        concepts: dict[str, Concept] = {}
        for concept, _ in self.names_like(phrase):
            concepts.setdefault(concept.id, concept)
        return tuple(concepts.values())

    def names_like(self, phrase: str) -> list[tuple[Concept, str]]:
        """Each name that differs from the phrase only in form, with its concept."""
        return self.names_with_key(name_key(phrase))

    def names_with_key(self, key: str) -> list[tuple[Concept, str]]:
        found = sorted(self._entries(key), key=lambda entry: entry[0])
        # A name that we derived never makes a stated one ambiguous.
        stated = [entry for entry in found if entry[0] != Standing.UNINVERTED]
        return [(concept, name) for _, concept, name in stated or found]

    def _entries(self, key: str) -> Iterator[tuple[int, Concept, str]]:
        for layer in self.layers:
            file, concepts = layer.file, {}
            for value in file.names[key]:
                entry, standing = divmod(value, 4)
                if layer.allows(number := file.entry_concept[entry]):
                    if number not in concepts:
                        concepts[number] = file.concept(number)
                    yield standing, concepts[number], concepts[number].names[entry - file.first_entry[number]]

    def has_parents(self) -> bool:
        return len(self.base.file.children.values) > 0

    def has_name(self, key: str) -> bool:
        """Inside the subset or outside it."""
        return key in self.base.file.names.keys or (len(self.layers) > 1 and key in self.layers[0].file.names.keys)

    def begins_a_name(self, key: str) -> bool:
        # Recognizers ask this at most words, and a loop is much quicker than `any`.
        for layer in self.layers:
            for _ in layer.file.names.keys.iterkeys(key):
                return True
        return False

    def has_word(self, word: str) -> bool:
        """In any name and any form, inside the subset or outside it. Take lower case."""
        return any(word in layer.file.words or name_form(word) in layer.file.words for layer in self.layers)

    def _words_like(self, word: str) -> set[str]:
        """The words of any name that are one edit away."""
        tries = [layer.file.words for layer in self.layers]
        return {edit for words in tries for edit in filter(words.__contains__, one_edit_from(word, words))}

    def type_names(self, concept: Concept) -> list[str]:
        return [self.header.types.get(code) or code for code in concept.types]
