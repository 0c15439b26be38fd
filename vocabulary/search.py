"""Search for a picker: an exact id, an exact name, word prefixes in any order, and then one typo."""

from collections.abc import Iterator
from heapq import merge

from msgspec import Struct

from corpus.words import WORD
from vocabulary.concepts import Concept
from vocabulary.lookup import Layer, Vocabulary
from vocabulary.search_words import merit, plain_words

_LONGEST_QUERY = 1000
_SMALL_WORDS = frozenset("a an and for in of on the to with".split())


class Hit(Struct, frozen=True):
    id: str
    name: str
    # The name, or the id, that the query matched.
    matched: str
    types: list[str]
    definition: str


def search(vocabulary: Vocabulary, query: str, limit: int = 20) -> list[Hit]:
    """One hit for each concept of the subset, best first."""
    hits: dict[str, Hit] = {}
    for concept, matched in _matches(vocabulary, query[:_LONGEST_QUERY].replace("\0", " ").strip()):
        if concept.id not in hits:
            hits[concept.id] = Hit(
                concept.id, concept.name, matched, vocabulary.type_names(concept), concept.definition
            )
            if len(hits) >= limit:
                break
    return list(hits.values())


def _matches(vocabulary: Vocabulary, query: str) -> Iterator[tuple[Concept, str]]:
    from vocabulary.compiled.word_index import MOST_WORDS

    if (concept := vocabulary.with_id(query)) and not concept.retired and vocabulary.includes(concept.id):
        yield concept, query
    # "MS" is multiple sclerosis before it is "Ms", and "AIDS" is not "Aid".
    yield from sorted(vocabulary.names_like(query), key=lambda pair: _distance(pair[1], query))

    words = list(dict.fromkeys(plain_words(query)))[:MOST_WORDS]
    telling = [word for word in words if word not in _SMALL_WORDS] or words
    tries = [(words, False), *([(telling, False)] if telling != words else []), (telling, True)]
    for wanted, typo in tries if words else ():
        found = merge(*(_by_words(layer, wanted, typo) for layer in vocabulary.layers), key=lambda match: match[0])
        yield from ((concept, name) for _, concept, name in found)


def _distance(name: str, query: str) -> int:
    if name.casefold() != query.casefold():
        return 2
    return int(query.isupper() and name != query)


def _by_words(layer: Layer, words: list[str], typo: bool) -> Iterator[tuple[int, Concept, str]]:
    seen = set()
    for entry in layer.words.entries(words, layer.allowed, typo=typo):
        if (number := layer.file.entry_concept[entry]) not in seen:
            seen.add(number)
            concept, place = layer.file.concept(number), entry - layer.file.first_entry[number]
            name = concept.searched_names[place]
            yield merit(len(WORD.findall(name)), place, len(concept.names), name), concept, name
