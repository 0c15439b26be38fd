"""The sets of answers to one item that are measured: the independent ones, and those of each stage and round."""

from collections.abc import Iterator
from typing import NamedTuple

from corpus.documents import Answers
from evaluation.material import GivenAnswer, StudyItem


class Version(NamedTuple):
    # The breakdown that it belongs to, its place there, and its name.
    by: str
    place: int
    name: str


RAW = Version("stage", 0, "Before cleaning and exclusions")
TYPED = Version("stage", 1, "Before cleaning")
EVERYONE = Version("stage", 2, "Before exclusions")
HEADLINE = Version("stage", 3, "After cleaning and exclusions")
VOTING = Version("stage", 4, "With the answers given after feedback")


def _round(number: int, *, informed: bool = False) -> Version:
    return Version("round", 2 * number + informed, f"Round {number}{', after feedback' if informed else ''}")


def versions(item: StudyItem) -> Iterator[tuple[Version, Answers]]:
    headline = item.cleaned if item.independent is None else item.independent
    yield HEADLINE, headline
    yield VOTING, item.cleaned
    if not item.history:
        typed = item.typed or headline
        yield from ((RAW, typed), (TYPED, typed), (EVERYONE, headline), (_round(item.round), headline))
        return
    # The history is in order, so an annotator's later answer replaces their earlier one.
    independent = [given for given in item.history if not given.informed]
    yield RAW, {given.annotator: given.typed for given in independent}
    yield TYPED, {given.annotator: given.typed for given in independent if not given.excluded}
    yield EVERYONE, _cleaned(independent)
    for number in sorted({given.round for given in item.history}):
        within = [given for given in item.history if given.round == number and not given.excluded]
        yield _round(number), _cleaned([given for given in within if not given.informed])
        if any(given.informed for given in within):
            yield _round(number, informed=True), _cleaned(within)


def _cleaned(answers: list[GivenAnswer]) -> Answers:
    return {given.annotator: given.typed if given.cleaned is None else given.cleaned for given in answers}
