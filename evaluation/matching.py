"""Pairing two sets of mentions one to one, as many as can be."""

from collections.abc import Collection, Sequence

from corpus.documents import Span

# A place in the first sequence and a place in the second.
Pair = tuple[int, int]


def most_pairs(possible: Collection[Pair]) -> list[Pair]:
    """A maximum matching. A greedy one would make the count depend on the order of entry."""
    if len({left for left, _ in possible}) == len(possible) == len({right for _, right in possible}):
        return list(possible)
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import maximum_bipartite_matching

    graph = csr_array(([1] * len(possible), tuple(zip(*possible, strict=True))))
    partners = maximum_bipartite_matching(graph, perm_type="column")
    return [(left, int(right)) for left, right in enumerate(partners) if right >= 0]


def overlapping(first: Sequence[Sequence[Span]], second: Sequence[Sequence[Span]]) -> set[Pair]:
    """The pairs of mentions that share a character. Touching is not overlap."""
    pieces = sorted(
        (start, end, side, place)
        for side, mentions in enumerate((first, second))
        for place, spans in enumerate(mentions)
        for start, end in spans
    )
    pairs = set()
    still_open: list[list[tuple[int, int]]] = [[], []]
    for start, end, side, place in pieces:
        facing = still_open[1 - side] = [piece for piece in still_open[1 - side] if piece[0] > start]
        for _, other in facing:
            pairs.add((other, place) if side else (place, other))
        still_open[side].append((end, place))
    return pairs
