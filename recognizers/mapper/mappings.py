"""The set of candidates that best accounts for a phrase."""

from collections.abc import Sequence
from typing import NamedTuple

from recognizers.mapper.candidates import Candidate
from recognizers.mapper.scoring import Shape, score_mapping

# The score is no sum over members, so the exact search is exponential. These two bound it.
_MOST_GROUPS = 40
_BEAM = 32

# The candidates that tie for the best score on one set of words.
Group = list[Candidate]


class Mapping(NamedTuple):
    groups: list[Group]
    score: int


def best_groups(candidates: Sequence[Candidate], *, longest_match: bool) -> list[Group]:
    """Take the candidates best first."""
    groups: dict[tuple[int, ...], Group] = {}
    for candidate in candidates:
        group = groups.setdefault(candidate.places, [])
        if not group or group[0].score.value == candidate.score.value:
            group.append(candidate)
    if longest_match:
        return [group for own, group in groups.items() if not any(set(own) < set(other) for other in groups)]
    return list(groups.values())


def best_mappings(shape: Shape, groups: list[Group]) -> list[Mapping]:
    """Those that tie for the top score, among the mappings to which nothing can be added."""
    groups = groups[:_MOST_GROUPS]
    places = [group[0].places for group in groups]
    rivals = [{number for number, other in enumerate(places) if conflict(own, other)} for own in places]

    def score(members: tuple[int, ...]) -> int:
        return score_mapping(shape, [groups[number][0].links for number in members]).value

    def completed(members: tuple[int, ...]) -> tuple[int, ...]:
        for number in range(len(groups)):
            if rivals[number].isdisjoint(members):
                members += (number,)
        return tuple(sorted(members))

    beam: list[tuple[int, ...]] = []
    for number in range(len(groups)):
        beam += [(*members, number) for members in [(), *beam] if rivals[number].isdisjoint(members)]
        if len(beam) > _BEAM:
            beam = sorted(beam, key=score, reverse=True)[:_BEAM]
    scores = {members: score(members) for members in dict.fromkeys(map(completed, beam))}
    top = max(scores.values(), default=0)
    return [Mapping([groups[number] for number in members], top) for members in scores if scores[members] == top]


def conflict(first: tuple[int, ...], second: tuple[int, ...]) -> bool:
    """They share a word or they cross. One may lie in a gap of the other."""
    outer, inner = sorted((first, second))
    return any(inner[0] <= place <= inner[-1] for place in outer)
