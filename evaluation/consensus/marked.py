"""The votes on one marked mention: its span, its label, its concepts and each attribute have their own."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property
from math import fsum
from typing import Any

import msgspec
from msgspec.structs import replace

from corpus.documents import Mention
from corpus.identifiers import NOT_IN_VOCABULARY, linked_ids
from evaluation.consensus.candidates import Ballot, Candidate, Version
from evaluation.consensus.extents import Spans, Words, length, likeness, visible_spans
from evaluation.consensus.thresholds import Threshold
from evaluation.sameness import member_meant
from vocabulary.lookup import Vocabulary

# Each by annotator.
Choices = Mapping[str, Any]
Weights = Mapping[str, float]
# The choices that lead, and whether that settles the vote.
Elected = tuple[list[Any], bool]

_spelled = msgspec.json.Encoder(order="sorted").encode
_ABSENT = b""


class MarkedPool:
    """What each annotator said of one mention."""

    def __init__(
        self, ballots: Sequence[Ballot], words: Words, ids: dict[str, str], vocabulary: Vocabulary | None
    ) -> None:
        self.given = _one_each(ballots)
        self.annotators = sorted(self.given)
        self._words, self._vocabulary = words, vocabulary
        # An annotator who does not link has no vote on concepts.
        self._links = {
            annotator: tuple(sorted({ids[concept] for concept in linked_ids(mention)})) or (NOT_IN_VOCABULARY,)
            for annotator, mention in self.given.items()
            if mention.concepts
        }

    def candidate(self, rule: Threshold, voters: int) -> Candidate:
        spans, same_words = self._elect_spans(None)
        enough = rule.passes(len(self.given), voters) and (same_words or not rule.needs_same_words)
        return self._described(spans, lambda choices: _by_count(choices, rule), enough)

    def weighed(self, on_spans: Weights, on_details: Weights) -> Candidate:
        """With unequal votes. It passes unless the vote on some detail is tied."""
        return self._described(self._elect_spans(on_spans)[0], lambda choices: _by_weight(choices, on_details), True)

    def details(self) -> Iterator[Choices]:
        """The choices in each vote but that on the span."""
        yield self._labels()
        yield self._links
        yield from self._attributes().values()

    def _labels(self) -> Choices:
        return {annotator: mention.label for annotator, mention in self.given.items() if mention.label}

    def _attributes(self) -> dict[str, Choices]:
        return {
            name: {
                who: _spelled(m.attributes[name]) if name in m.attributes else _ABSENT for who, m in self.given.items()
            }
            for name in sorted({name for mention in self.given.values() for name in mention.attributes})
        }

    def _described(self, spans: Spans, elect: Callable[[Choices], Elected], enough: bool) -> Candidate:
        given = self.given.values()
        labels, label_settled = elect(self._labels())
        links, links_settled = elect(self._links)
        passes = enough and label_settled and links_settled
        attributes = {}
        for name, choices in self._attributes().items():
            [value, *_], settled = elect(choices)
            passes &= settled
            if value != _ABSENT:
                attributes[name] = next(m.attributes[name] for who, m in self.given.items() if choices[who] == value)
        concepts = sorted({concept for link in links for concept in link}) if links_settled else []
        mention = Mention(
            min(mention.text for mention in given if mention.spans == spans),
            spans,
            labels[0] if labels else "",
            tuple(member_meant(concept, given, self._vocabulary) for concept in concepts),
            attributes,
            votes=len(self.given),
        )
        return Candidate(mention, self.annotators, sorted({mention.text for mention in given}), passes, self._versions)

    def _elect_spans(self, weights: Weights | None) -> tuple[Spans, bool]:
        """The words that most gave, and whether all did. A tie goes to those most like the rest, then to the fewest."""
        chosen = {annotator: mention.spans for annotator, mention in self.given.items()}
        if len(distinct := set(chosen.values())) == 1:
            return distinct.pop(), True
        ranges = {spans: self._words.touched(spans) for spans in distinct}
        votes = _totals(chosen, weights)
        if len(set(ranges.values())) == len(ranges):
            *_, second, most = sorted(votes.values())
            if most > second:
                return max(votes, key=votes.__getitem__), False
        for_words = _totals({annotator: ranges[spans] for annotator, spans in chosen.items()}, weights)

        def rank(spans: Spans) -> tuple[Any, ...]:
            own = ranges[spans]
            central = fsum(total * likeness(own, other) for other, total in for_words.items())
            return -for_words[own], -central, length(own), own, -votes[spans], self._words.untidiness(spans), spans

        return min(votes, key=rank), len(for_words) == 1

    @cached_property
    def _versions(self) -> list[Version]:
        first, *others = self.given.values()
        if others.count(first) == len(others):
            return []
        described: defaultdict[tuple[Spans, str, bytes], dict[tuple[str, ...], list[str]]] = defaultdict(dict)
        for annotator in self.annotators:
            mention = self.given[annotator]
            by_links = described[visible_spans(mention), mention.label, _spelled(mention.attributes)]
            by_links.setdefault(self._links.get(annotator, ()), []).append(annotator)
        versions = []
        for _, by_links in sorted(described.items()):
            unlinking = by_links.pop(()) if len(by_links) > 1 and () in by_links else []
            for _, annotators in sorted(by_links.items()):
                mention = min(
                    (self.given[annotator] for annotator in annotators), key=lambda m: (len(m.text), m.concepts, m.text)
                )
                versions.append(Version(replace(mention, score=None, votes=None), sorted(annotators + unlinking)))
        return sorted(versions, key=lambda version: -version.votes) if len(versions) > 1 else []


def _totals(choices: Choices, weights: Weights | None) -> dict[Any, float]:
    cast = defaultdict(list)
    for annotator, choice in choices.items():
        cast[choice].append(weights[annotator] if weights else 1)
    return {choice: fsum(votes) for choice, votes in cast.items()}


def _leaders(choices: Choices, weights: Weights | None) -> list[Any]:
    if len(distinct := set(choices.values())) < 2:
        return list(distinct)
    totals = _totals(choices, weights)
    most = max(totals.values())
    return sorted(choice for choice, total in totals.items() if total == most)


def _by_count(choices: Choices, rule: Threshold) -> Elected:
    """A tie waits, unless the rule takes any one vote."""
    leaders = _leaders(choices, None)
    if not leaders:
        return leaders, True
    votes = sum(choice == leaders[0] for choice in choices.values())
    return leaders, votes == len(choices) or rule.passes(votes if len(leaders) == 1 else 1, len(choices))


def _by_weight(choices: Choices, weights: Weights) -> Elected:
    leaders = _leaders(choices, weights)
    return leaders, len(leaders) < 2


def _one_each(ballots: Sequence[Ballot]) -> dict[str, Mention]:
    """Someone who gave a span twice, with a concept each time, gave one mention with both."""
    given = dict(ballots)
    if len(given) == len(ballots):
        return given
    repeats = defaultdict(list)
    for annotator, mention in ballots:
        repeats[annotator].append(mention)
    for annotator, mentions in repeats.items():
        if len(mentions) > 1:
            mentions.sort(key=_spelled)
            concepts = tuple(dict.fromkeys(concept for mention in mentions for concept in mention.concepts))
            attributes = {name: value for mention in mentions for name, value in mention.attributes.items()}
            label = max(mention.label for mention in mentions)
            mentions[0] = replace(mentions[0], label=label, concepts=concepts, attributes=attributes)
        given[annotator] = mentions[0]
    return given
