"""The votes on listed concepts, where all names of one concept or cluster count together."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cached_property

from msgspec.structs import replace

from corpus.documents import Mention
from corpus.words import phrase_key
from evaluation.consensus.candidates import Ballot, Candidate
from evaluation.consensus.thresholds import Threshold
from evaluation.sameness import Meaning, concepts_named, member_meant, one_concept_each, partition
from vocabulary.lookup import Vocabulary


class ListedPool:
    """The ballots for one concept."""

    def __init__(self, meaning: Meaning, ballots: list[Ballot], text: str, vocabulary: Vocabulary | None) -> None:
        self._meaning = meaning
        self.annotators = sorted({annotator for annotator, _ in ballots})
        self._ballots, self._text, self._vocabulary = ballots, text, vocabulary
        self._phrasings = sorted({mention.text for _, mention in ballots})

    @cached_property
    def mention(self) -> Mention:
        given, phrasings = [mention for _, mention in self._ballots], self._phrasings
        labels = Counter([mention.label for mention in given if mention.label])
        return Mention(
            phrasings[0] if len(phrasings) == 1 else _wording(self._ballots, self._text),
            label=min(labels, key=lambda label: (-labels[label], label), default=""),
            concepts=(member_meant(self._meaning.concept, given, self._vocabulary),) if self._meaning.concept else (),
            attributes=_shared_attributes(given),
            votes=len(self.annotators),
        )

    def candidate(self, rule: Threshold, voters: int) -> Candidate:
        return Candidate(self.mention, self.annotators, self._phrasings, rule.passes(len(self.annotators), voters))


def pool_listed(ballots: Sequence[Ballot], text: str, vocabulary: Vocabulary | None) -> list[ListedPool]:
    if any(mention.concepts for _, mention in ballots):
        ballots = [(annotator, single) for annotator, mention in ballots for single in one_concept_each([mention])]
    meanings = partition(_with_borrowed_links([mention for _, mention in ballots], vocabulary), vocabulary)
    groups: defaultdict[Meaning, list[Ballot]] = defaultdict(list)
    for meaning, ballot in zip(meanings, ballots, strict=True):
        groups[meaning].append(ballot)
    return [ListedPool(meaning, group, text, vocabulary) for meaning, group in sorted(groups.items())]


def _with_borrowed_links(mentions: list[Mention], vocabulary: Vocabulary | None) -> list[Mention]:
    """Let a phrase that one annotator left unlinked vote with the same phrase that others linked."""
    linked = [mention for mention in mentions if mention.concepts]
    if not linked:
        return mentions
    links = defaultdict(set)
    for mention, meaning in zip(linked, partition(linked, vocabulary), strict=True):
        links[phrase_key(mention.text)].add(meaning.concept)
    return [
        replace(mention, concepts=tuple(concepts))
        if not mention.concepts
        and len(concepts := links[phrase_key(mention.text)]) == 1
        and not concepts_named(mention.text, vocabulary)
        else mention
        for mention in mentions
    ]


def _wording(group: list[Ballot], text: str) -> str:
    """The wording that most annotators used. A tie goes to the item's own words, then to the shortest."""
    wordings = {(annotator, mention.text) for annotator, mention in group if mention.text}
    spellings = Counter(wording for _, wording in wordings)
    if len(spellings) < 2:
        return next(iter(spellings), "")
    phrases = Counter(key for _, key in {(annotator, phrase_key(wording)) for annotator, wording in wordings})
    return min(spellings, key=lambda w: (-phrases[phrase_key(w)], -spellings[w], w not in text, len(w), w.swapcase()))


def _shared_attributes(mentions: list[Mention]) -> dict[str, object]:
    """The attributes that more than half of the mentions have."""
    stated = [pair for mention in mentions for pair in mention.attributes.items()]
    return dict(sorted((pair for pair in stated if 2 * stated.count(pair) > len(mentions)), key=lambda pair: pair[0]))
