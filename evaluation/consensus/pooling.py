"""Which marks are the same mention, though their boundaries differ a little."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from msgspec import Struct

from evaluation.consensus.candidates import Ballot
from evaluation.consensus.extents import Spans, Words, likeness, shared

# Two marks are near if they share this much of their words: "migraine" and "severe migraine" just do.
_NEAR = 0.5
# Each mark is compared with this many of the next to begin and to end, so that deep nesting is not quadratic.
_NEIGHBOURS = 12


class _Mark(Struct, frozen=True):
    """The ballots that have exactly the same spans."""

    spans: Spans
    ballots: list[Ballot]
    annotators: set[str]
    labels: set[str]


def pool_marks(ballots: Sequence[Ballot], words: Words) -> list[list[Ballot]]:
    """Join the most alike first. Every two marks in a pool are near, and no annotator made two of them."""
    marks = list(_exact_marks(ballots))
    pairs = _overlapping_neighbours(marks)
    ranges = [words.touched(mark.spans) for mark in marks] if pairs else []

    def nearness(one: int, other: int) -> float:
        first, second = marks[one], marks[other]
        if not first.annotators.isdisjoint(second.annotators) or not shared(first.spans, second.spans):
            return 0
        alike = likeness(ranges[one], ranges[other])
        # "Breast" as anatomy is no slip for "breast cancer" as a disease.
        other_label = first.labels and second.labels and first.labels.isdisjoint(second.labels)
        return alike if alike > _NEAR or (alike == _NEAR and not other_label) else 0

    joins = [
        (-alike, first.labels != second.labels, -len(first.annotators) - len(second.annotators), one, other)
        for one, other in pairs
        if (alike := nearness(one, other))
        for first, second in [(marks[one], marks[other])]
    ]
    pools = [[place] for place in range(len(marks))]
    for *_, one, other in sorted(joins):
        kept, joining = pools[one], pools[other]
        if kept is not joining and all(nearness(first, second) for first in kept for second in joining):
            kept += joining
            for place in joining:
                pools[place] = kept
    return [
        [ballot for member in pool for ballot in marks[member].ballots]
        for place, pool in enumerate(pools)
        if pool[0] == place
    ]


def _exact_marks(ballots: Sequence[Ballot]) -> Iterator[_Mark]:
    """In an order that the spans and labels alone decide."""
    by_spans: defaultdict[Spans, list[Ballot]] = defaultdict(list)
    for ballot in ballots:
        by_spans[ballot[1].spans].append(ballot)
    for spans, group in sorted(by_spans.items()):
        labelled = {(annotator, mention.label) for annotator, mention in group if mention.label}
        parts = [group]
        # Where someone gave the same words two labels, there are two mentions.
        if len(labelled) > len({annotator for annotator, _ in labelled}):
            by_label = defaultdict(list)
            for ballot in group:
                by_label[ballot[1].label].append(ballot)
            parts = [by_label[label] for label in sorted(by_label)]
        for part in parts:
            yield _Mark(spans, part, {annotator for annotator, _ in part}, {m.label for _, m in part if m.label})


def _overlapping_neighbours(marks: Sequence[_Mark]) -> set[tuple[int, int]]:
    forwards = sorted((mark.spans[0][0], mark.spans[-1][1], place) for place, mark in enumerate(marks))
    backwards = sorted((-end, -start, place) for start, end, place in forwards)
    pairs = set()
    for order in (forwards, backwards):
        for following, (_, end, one) in enumerate(order, 1):
            for start, _, other in order[following : following + _NEIGHBOURS]:
                if start >= end:
                    break
                pairs.add((one, other) if one < other else (other, one))
    return pairs
