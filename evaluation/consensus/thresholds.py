"""The rules that count heads."""

from collections.abc import Callable

from msgspec import Struct


class Threshold(Struct, frozen=True):
    # Whether so many votes, out of so many voters, pass.
    passes: Callable[[int, int], bool]
    # Whether those who pooled their votes must also have marked the same words.
    needs_same_words: bool = False


THRESHOLDS = {
    # One vote of two is a plain disagreement, so it waits for a decision.
    "half": Threshold(lambda votes, voters: 2 * votes >= voters and (votes, voters) != (1, 2)),
    "majority": Threshold(lambda votes, voters: 2 * votes > voters),
    "any": Threshold(lambda votes, voters: votes > 0),
    "all": Threshold(lambda votes, voters: votes == voters, needs_same_words=True),
}


def at_least(needed: int) -> Threshold:
    return Threshold(lambda votes, voters: votes >= needed)
