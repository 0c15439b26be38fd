"""The paper's sets D and N, from vocabularies. Each is a dict from a name's key to a number for its concept."""

from collections.abc import Iterable, Iterator

from corpus.words import name_key
from recognizers.trained import Progress
from vocabulary.concepts import Concept, uninverted
from vocabulary.lookup import Vocabulary

_SHORTEST_NAME = 5

NameSet = dict[str, int]


def is_long_enough(key: str) -> bool:
    """Shorter names are too often ambiguous. A key ends in a space."""
    return len(key) > _SHORTEST_NAME


def keys_of(name: str) -> set[str]:
    """As it is written, and turned round."""
    return {name_key(name), name_key(uninverted(name) or name)}


def names_of(concepts: Iterable[Concept], progress: Progress) -> NameSet:
    """Later words take priority, so "Cancer, Breast" is turned round to the order in which texts have it."""
    names: NameSet = {}
    for number, concept in enumerate(concepts):
        for name in concept.names:
            if key := name_key(uninverted(name) or name):
                names.setdefault(key, number)
        progress.advance()
    return names


def concepts_in(vocabulary: Vocabulary) -> Iterator[Concept]:
    for layer in vocabulary.layers:
        yield from map(layer.file.concept, filter(layer.allows, range(layer.file.header.concepts)))


def concepts_outside(vocabulary: Vocabulary, wider: Vocabulary | None) -> Iterator[Concept]:
    """Those of the wider vocabulary or, without one, those that the subset leaves out."""
    if wider is None:
        base = vocabulary.base
        others = (base.file.concept(number) for number in range(base.file.header.concepts) if not base.allows(number))
    else:
        others = (concept for concept in concepts_in(wider) if not _is_named_in(vocabulary, concept))
    return (concept for concept in others if not (vocabulary.with_id(concept.id) and vocabulary.includes(concept.id)))


def _is_named_in(vocabulary: Vocabulary, concept: Concept) -> bool:
    """Two vocabularies may give one concept different ids."""
    key = name_key(concept.name)
    return is_long_enough(key) and vocabulary.has_name(key) and bool(vocabulary.names_with_key(key))
