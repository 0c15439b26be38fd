"""The votes on one marked mention: its span, its label, its concepts and each attribute have their own."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import Any, TypeVar

import msgspec
from msgspec.structs import replace

from corpus.documents import Mention
from corpus.identifiers import NOT_IN_VOCABULARY, linked_ids
from evaluation.consensus.candidates import Ballot, Candidate, Version
from evaluation.consensus.extents import Spans, Words, length, likeness
from evaluation.consensus.thresholds import Threshold
from evaluation.sameness import member_meant
from vocabulary.lookup import Vocabulary

T = TypeVar("T", str, bytes, tuple[str, ...])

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
        self._versions = self._list_versions()
        self.spans, self._same_words = self._elect_spans()

    def passes(self, rule: Threshold, voters: int) -> bool:
        return rule.passes(len(self.given), voters) and (not self._versions or self._describe(rule)[1])

    def candidate(self, rule: Threshold, voters: int) -> Candidate:
        mention, settled = self._describe(rule)
        phrasings = sorted({given.text for given in self.given.values()})
        passes = settled and rule.passes(len(self.given), voters)
        return Candidate(mention, self.annotators, phrasings, passes, self._versions)

    def _describe(self, rule: Threshold) -> tuple[Mention, bool]:
        """The mention, and whether each of its votes had a winner by the rule."""
        given = self.given.values()
        labels, label_settled = _elect([mention.label for mention in given if mention.label], rule)
        links, links_settled = _elect(self._links.values(), rule)
        settled = label_settled and links_settled and (self._same_words or not rule.needs_same_words)
        attributes = {}
        for name in sorted({name for mention in given for name in mention.attributes}):
            values = [_spelled(m.attributes[name]) if name in m.attributes else _ABSENT for m in given]
            [value, *_], value_settled = _elect(values, rule)
            settled &= value_settled
            if value != _ABSENT:
                attributes[name] = list(given)[values.index(value)].attributes[name]
        concepts = sorted({concept for link in links for concept in link}) if links_settled else []
        mention = Mention(
            min(mention.text for mention in given if mention.spans == self.spans),
            self.spans,
            labels[0] if labels else "",
            tuple(member_meant(concept, given, self._vocabulary) for concept in concepts),
            attributes,
            votes=len(self.given),
        )
        return mention, settled

    def _elect_spans(self) -> tuple[Spans, bool]:
        """The words that most gave. A tie goes to those most like the others, and then to the fewest."""
        votes = Counter(mention.spans for mention in self.given.values())
        if len(votes) == 1:
            return next(iter(votes)), True
        ranges = {spans: self._words.touched(spans) for spans in votes}
        for_words = Counter(ranges[mention.spans] for mention in self.given.values())

        def rank(spans: Spans) -> tuple[Any, ...]:
            own = ranges[spans]
            central = sum(sorted(count * likeness(own, other) for other, count in for_words.items()))
            return -for_words[own], -central, length(own), own, -votes[spans], self._words.untidiness(spans), spans

        return min(votes, key=rank), len(for_words) == 1

    def _list_versions(self) -> list[Version]:
        if len(self.given) == 1:
            return []
        described: defaultdict[tuple[Spans, str, bytes], dict[tuple[str, ...], list[str]]] = defaultdict(dict)
        for annotator in self.annotators:
            mention = self.given[annotator]
            by_links = described[mention.spans, mention.label, _spelled(mention.attributes)]
            by_links.setdefault(self._links.get(annotator, ()), []).append(annotator)
        versions = []
        for _, by_links in sorted(described.items()):
            unlinking = by_links.pop(()) if len(by_links) > 1 and () in by_links else []
            for _, annotators in sorted(by_links.items()):
                mention = min((self.given[annotator] for annotator in annotators), key=lambda m: (m.concepts, m.text))
                versions.append(Version(mention, sorted(annotators + unlinking)))
        return sorted(versions, key=lambda version: -version.votes) if len(versions) > 1 else []


def _elect(choices: Iterable[T], rule: Threshold) -> tuple[list[T], bool]:
    """Those with the most votes, and whether that settles it. A tie waits, unless the rule takes any one vote."""
    votes = Counter(choices)
    if len(votes) < 2:
        return list(votes), True
    most = max(votes.values())
    leaders = sorted(choice for choice, count in votes.items() if count == most)
    return leaders, rule.passes(most if len(leaders) == 1 else 1, votes.total())


def _one_each(ballots: Sequence[Ballot]) -> dict[str, Mention]:
    """Someone who gave a span twice, with a concept each time, gave one mention with both."""
    repeats = defaultdict(list)
    for annotator, mention in ballots:
        repeats[annotator].append(mention)
    given = {}
    for annotator, mentions in repeats.items():
        if len(mentions) > 1:
            mentions.sort(key=_spelled)
            concepts = tuple(dict.fromkeys(concept for mention in mentions for concept in mention.concepts))
            attributes = {name: value for mention in mentions for name, value in mention.attributes.items()}
            label = max(mention.label for mention in mentions)
            mentions[0] = replace(mentions[0], label=label, concepts=concepts, attributes=attributes)
        given[annotator] = replace(mentions[0], score=None, votes=None)
    return given
