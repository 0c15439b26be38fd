"""Laying an adjudicator's decisions over the consensus.

A decision names a mention by its content, so it finds its concept again after a late answer,
an exclusion, or a change of rule or vocabulary.
"""

from collections import defaultdict
from collections.abc import Sequence
from enum import StrEnum

from msgspec import Struct
from msgspec.structs import replace

from corpus.documents import Mention
from corpus.words import phrase_key
from evaluation.consensus import Candidate
from evaluation.sameness import member_meant, partition, unlinked
from vocabulary.lookup import Vocabulary


class Verdict(StrEnum):
    ACCEPT = "accept"
    REJECT = "reject"
    CHANGE = "change"
    ADD = "add"


class Ruling(Struct, frozen=True):
    id: int
    verdict: Verdict
    subject: Mention
    replacement: Mention | None = None
    # What the adjudicator saw.
    votes: int = 0
    voters: int = 0


class Outcome(Struct, frozen=True):
    """What became of one concept."""

    candidate: Candidate
    # Oldest first. The last one holds.
    rulings: list[Ruling]
    gold: Mention | None
    # Some of the item's voters gave it and others did not.
    disputed: bool
    # The votes are no longer those that the adjudicator saw.
    votes_changed: bool

    @property
    def ruling(self) -> Ruling | None:
        return self.rulings[-1] if self.rulings else None

    @property
    def is_open(self) -> bool:
        return self.votes_changed or (self.disputed and not self.rulings)


def adjudicate(
    candidates: Sequence[Candidate], rulings: Sequence[Ruling], voters: int, vocabulary: Vocabulary | None
) -> list[Outcome]:
    candidates = list(candidates)
    about = defaultdict(list)
    for ruling in rulings:
        place = _place_of(ruling.subject, candidates, vocabulary)
        if place is None:
            # Added by the adjudicator, or no longer given by anyone.
            place = len(candidates)
            candidates.append(
                Candidate(_linked(ruling.subject, 0, vocabulary), [], [ruling.subject.text], passes=False)
            )
        about[place].append(ruling)
    return [_outcome(candidate, about[place], voters, vocabulary) for place, candidate in enumerate(candidates)]


def _place_of(subject: Mention, candidates: Sequence[Candidate], vocabulary: Vocabulary | None) -> int | None:
    if subject.spans:
        return next((place for place, other in enumerate(candidates) if other.mention.spans == subject.spans), None)
    key = phrase_key(subject.text)
    for place, candidate in enumerate(candidates):
        if key and not candidate.mention.spans and key in map(phrase_key, candidate.phrasings):
            return place
    listed = [place for place, candidate in enumerate(candidates) if not candidate.mention.spans]
    *meanings, wanted = partition([*(candidates[place].mention for place in listed), unlinked(subject)], vocabulary)
    return listed[meanings.index(wanted)] if wanted in meanings else None


def _linked(mention: Mention, votes: int, vocabulary: Vocabulary | None) -> Mention:
    """Link an adjudicator's wording as an annotator's would have been."""
    if not mention.spans and not mention.concepts and (concept := partition([mention], vocabulary)[0].concept):
        mention = replace(mention, concepts=(member_meant(concept, [mention], vocabulary),))
    return replace(mention, votes=votes)


def _outcome(candidate: Candidate, rulings: list[Ruling], voters: int, vocabulary: Vocabulary | None) -> Outcome:
    votes = len(candidate.annotators)
    disputed = 0 < votes < voters or bool(candidate.versions)
    if not rulings:
        return Outcome(candidate, [], candidate.mention if candidate.passes else None, disputed, votes_changed=False)
    last = rulings[-1]
    gold = _linked(last.replacement, votes, vocabulary) if last.replacement else candidate.mention
    changed = votes != last.votes or (votes > 0 and voters != last.voters)
    return Outcome(candidate, rulings, None if last.verdict is Verdict.REJECT else gold, disputed, changed)


def gold_mentions(outcomes: Sequence[Outcome], vocabulary: Vocabulary | None) -> list[Mention]:
    """Each gold concept once. Where an edit has turned one into another, their votes are put together."""
    gold = [(outcome.gold, outcome.candidate.annotators) for outcome in outcomes if outcome.gold]
    meanings = iter(partition([mention for mention, _ in gold if not mention.spans], vocabulary))
    distinct: dict[object, tuple[Mention, set[str]]] = {}
    for mention, annotators in gold:
        distinct.setdefault(mention.spans or next(meanings), (mention, set()))[1].update(annotators)
    return [replace(mention, votes=len(annotators)) for mention, annotators in distinct.values()]
