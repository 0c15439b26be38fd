"""Browsing the concepts in use, from the top down."""

from collections.abc import Sequence

import numpy as np

from vocabulary.compiled.gathering import gather
from vocabulary.concepts import Concept
from vocabulary.lookup import Vocabulary


def size(vocabulary: Vocabulary) -> int:
    allowed = vocabulary.base.allowed
    return vocabulary.header.concepts if allowed is None else int(np.count_nonzero(allowed))


def tops(vocabulary: Vocabulary) -> Sequence[int]:
    """The numbers of the concepts that have no parent in use. Those with children come first."""
    file, allowed = vocabulary.base.file, vocabulary.base.allowed
    has_children = np.diff(file.children.starts) > 0
    if allowed is None:
        is_top, below = np.ones(file.header.concepts, bool), np.asarray(file.children.values)
    else:
        is_top, below = allowed.copy(), gather(file.children, np.flatnonzero(allowed).astype(np.uint32))[0]
    is_top[below] = False
    # A branch may lie on a cycle.
    is_top[
        [
            n
            for n in map(vocabulary.base.follow, vocabulary.subset.branches)
            if n is not None and vocabulary.base.allows(n)
        ]
    ] = True
    return np.concatenate([np.flatnonzero(is_top & has_children), np.flatnonzero(is_top & ~has_children)]).data


def children(vocabulary: Vocabulary, concept: Concept) -> Sequence[int]:
    base = vocabulary.base
    number = base.file.find(concept.id)
    if number is None or number >= base.file.header.concepts:
        return []
    return [child for child in base.file.children[number] if base.allows(child)]


def numbered(vocabulary: Vocabulary, numbers: Sequence[int]) -> list[tuple[Concept, int]]:
    """Each concept, and how many children it has in use."""
    concepts = [vocabulary.base.file.concept(number) for number in numbers]
    return [(concept, len(children(vocabulary, concept))) for concept in concepts]
