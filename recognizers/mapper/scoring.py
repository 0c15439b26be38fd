"""MetaMap's score of a candidate, and of a mapping made of several."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from recognizers.variants import closeness

PERFECT = 1000


class Link(NamedTuple):
    """A word of the phrase, and the word or words of the name that it stands for. Both count from 0."""

    place: int
    name_first: int
    name_after: int
    distance: int = 0


class Shape(NamedTuple):
    """What the score needs to know of a phrase."""

    length: int
    head: int
    # A composite phrase, in which a name's words may come in any order.
    any_order: bool = False


class Score(NamedTuple):
    centrality: float
    variation: float
    # In any order, this is MetaMap's involvement.
    coverage: float
    cohesiveness: float

    @property
    def value(self) -> int:
        weighted = self.centrality + self.variation + 2 * self.coverage + 2 * self.cohesiveness
        # MetaMap truncates. The small addition keeps a whole number from falling just short of itself.
        return int(PERFECT * weighted / 6 + 1e-9)


def score_candidate(shape: Shape, links: Sequence[Link]) -> Score:
    """The links are in the phrase's order, and cover the whole name."""
    return _score(shape, links, _runs((link.name_first, link.name_after) for link in links))


def score_mapping(shape: Shape, members: Sequence[Sequence[Link]]) -> Score:
    """As if the names were joined, each as one run, so that one long name beats its words taken apart."""
    lengths = [max(link.name_after for link in links) for links in members]
    return _score(shape, sorted(link for links in members for link in links), lengths)


def _score(shape: Shape, links: Sequence[Link], name_runs: list[int]) -> Score:
    # Every word of a name is linked, so the name's share of coverage and of involvement is always 1.
    if shape.any_order:
        coverage = (len(links) / shape.length + 1) / 2
    else:
        coverage = ((links[-1].place - links[0].place + 1) / shape.length + 2) / 3
    phrase_runs = _runs((link.place, link.place + 1) for link in links)
    return Score(
        centrality=float(any(link.place == shape.head for link in links)),
        variation=sum(closeness(link.distance) for link in links) / len(links),
        coverage=coverage,
        cohesiveness=(_cohesion(phrase_runs, shape.length) + 2 * _cohesion(name_runs, sum(name_runs))) / 3,
    )


def _cohesion(runs: list[int], length: int) -> float:
    return sum(run * run for run in runs) / length**2


def _runs(spans: Iterable[tuple[int, int]]) -> list[int]:
    lengths: list[int] = []
    end = -1
    for first, after in spans:
        if first != end:
            lengths.append(0)
        lengths[-1] += after - first
        end = after
    return lengths
