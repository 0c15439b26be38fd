"""Laying an adjudicator's decisions over the consensus.

A decision names a mention by its content, so it finds its concept again after a late answer,
an exclusion, or a change of rule or vocabulary.
"""

from collections import defaultdict
from collections.abc import Sequence
from enum import StrEnum

from msgspec import Struct
from msgspec.structs import replace

from corpus.documents import Mention, Span
from corpus.identifiers import linked_ids
from corpus.words import phrase_key
from evaluation.consensus import Candidate
from evaluation.disputes import Dispute, Kind, digest, find_disputes, versions_of
from evaluation.sameness import member_meant, partition, unlinked
from vocabulary.lookup import Vocabulary


class Verdict(StrEnum):
    ACCEPT = "accept"
    REJECT = "reject"
    # One of the versions that annotators gave.
    PICK = "pick"
    CHANGE = "change"
    ADD = "add"
    # Takes back the decisions that it replaces.
    REOPEN = "reopen"


class Seen(Struct, frozen=True, omit_defaults=True):
    """The votes as the adjudicator saw them."""

    votes: int = 0
    voters: int = 0
    # A digest of who gave what.
    ballots: int = 0
    # Where each version stood.
    spans: list[tuple[Span, ...]] = []
    # The ids of the earlier rulings on it.
    replaces: list[int] = []
    # Of a rejection: the gold beside it, which it was not about, however the two are pooled later.
    spared: list[int] = []

    @classmethod
    def of(cls, candidate: Candidate, voters: int) -> "Seen":
        if not candidate.annotators:
            return cls()
        versions = [(version.mention, version.annotators) for version in versions_of(candidate)]
        # A listed concept's wording and link follow the cleaning and the vocabulary, and are no votes.
        ballots = [(who, m.spans and (m.spans, m.label, m.concepts, m.attributes)) for m, who in versions]
        spans = [mention.spans for mention, _ in versions if mention.spans]
        return cls(len(candidate.annotators), voters, digest([voters, sorted(map(digest, ballots))]), spans)


class Ruling(Struct, frozen=True, omit_defaults=True):
    id: int
    verdict: Verdict
    subject: Mention
    replacement: Mention | None = None
    seen: Seen = Seen()


class Outcome(Struct, frozen=True, omit_defaults=True):
    """What became of one concept."""

    candidate: Candidate
    gold: Mention | None = None
    dispute: Dispute | None = None
    # Oldest first, and the id of the one that holds.
    rulings: list[Ruling] = []
    holding: int | None = None
    # The votes are no longer those that the adjudicator saw, or what they decided apart is now one mention.
    votes_changed: bool = False

    @property
    def ruling(self) -> Ruling | None:
        return next((ruling for ruling in self.rulings if ruling.id == self.holding), None)

    @property
    def is_open(self) -> bool:
        return self.votes_changed or (self.dispute is not None and not self.rulings)

    @property
    def waits_as(self) -> Kind:
        """Of an open one."""
        return self.dispute.kind if self.dispute and not self.rulings else Kind.VOTES_CHANGED

    @property
    def severity(self) -> int:
        """A decision that may no longer be right comes before any dispute."""
        return self.dispute.severity if self.dispute and not self.rulings else 1000


def adjudicate(
    candidates: Sequence[Candidate], rulings: Sequence[Ruling], voters: int, vocabulary: Vocabulary | None
) -> list[Outcome]:
    reopenings = [ruling for ruling in rulings if ruling.verdict is Verdict.REOPEN]
    taken_back = {number for ruling in reopenings for number in (ruling.id, *ruling.seen.replaces)}
    rulings = [ruling for ruling in rulings if ruling.id not in taken_back]
    subjects = _Subjects(candidates if rulings else (), vocabulary)
    about = defaultdict(list)
    for ruling in rulings:
        about[subjects.place_of(ruling)].append(ruling)
    candidates = subjects.candidates or candidates
    disputes = find_disputes(candidates, voters)
    return [
        _decided(candidate, dispute, about[place], voters, vocabulary)
        if place in about
        else Outcome(candidate, candidate.mention if candidate.passes else None, dispute)
        for place, (candidate, dispute) in enumerate(zip(candidates, disputes, strict=True))
    ]


def is_among(mention: Mention, outcomes: Sequence[Outcome], vocabulary: Vocabulary | None) -> bool:
    """Whether adding this mention would be a decision on one that is there already."""
    subjects = _Subjects([outcome.candidate for outcome in outcomes], vocabulary)
    return subjects.place_of(Ruling(0, Verdict.ADD, mention)) < len(outcomes)


class _Subjects:
    """An item's candidates, and after them those that an adjudicator added or that nobody gives any longer."""

    def __init__(self, candidates: Sequence[Candidate], vocabulary: Vocabulary | None) -> None:
        self.candidates: list[Candidate] = []
        self._vocabulary = vocabulary
        self._places: dict[object, int] = {}
        self._places_of_versions: dict[object, int] = {}
        for candidate in candidates:
            self._append(candidate)

    def _append(self, candidate: Candidate) -> int:
        place = len(self.candidates)
        self.candidates.append(candidate)
        mention = candidate.mention
        # One annotator may give the same spans under two labels.
        keys = (
            [(mention.spans, mention.label), mention.spans] if mention.spans else map(phrase_key, candidate.phrasings)
        )
        for key in keys:
            self._places.setdefault(key, place)
        for version in candidate.versions:
            self._places_of_versions.setdefault(version.mention.spans, place)
        return place

    def place_of(self, ruling: Ruling) -> int:
        subject = ruling.subject
        place = self._marked(ruling) if subject.spans else self._listed(subject)
        if place is None:
            place = self._append(Candidate(_linked(subject, 0, self._vocabulary), [], [subject.text], passes=False))
        return place

    def _marked(self, ruling: Ruling) -> int | None:
        subject = ruling.subject
        # An addition may stand where another label or a losing version did, and is still a mention of its own.
        if not ruling.seen.votes:
            return self._places.get((subject.spans, subject.label))
        stood = [(subject.spans, subject.label), subject.spans, *ruling.seen.spans]
        tables = self._places, self._places_of_versions
        return next((table[key] for key in stood for table in tables if key in table), None)

    def _listed(self, subject: Mention) -> int | None:
        if (key := phrase_key(subject.text)) and key in self._places:
            return self._places[key]
        listed = {place: other.mention for place, other in enumerate(self.candidates) if not other.mention.spans}
        *meanings, wanted = partition([*listed.values(), unlinked(subject)], self._vocabulary)
        return list(listed)[meanings.index(wanted)] if wanted in meanings else None


def _linked(mention: Mention, votes: int, vocabulary: Vocabulary | None) -> Mention:
    """Link an adjudicator's mention as an annotator's would be today."""
    if not mention.spans and not mention.concepts and (concept := partition([mention], vocabulary)[0].concept):
        mention = replace(mention, concepts=(member_meant(concept, [mention], vocabulary),))
    elif vocabulary and (ids := linked_ids(mention)):
        mention = replace(mention, concepts=tuple(dict.fromkeys(map(vocabulary.current_id, ids))))
    return replace(mention, votes=votes, score=None)


def _decided(
    candidate: Candidate, dispute: Dispute | None, rulings: list[Ruling], voters: int, vocabulary: Vocabulary | None
) -> Outcome:
    replaced = {number for ruling in rulings for number in ruling.seen.replaces}
    standing = [ruling for ruling in rulings if ruling.id not in replaced]
    names = identities(candidate)
    # Where mentions that were decided apart have become one, turning one of them down is no word against the other.
    fitting = [ruling for ruling in standing if names.isdisjoint(ruling.seen.spared)]
    if not (last := max(fitting, key=lambda ruling: (ruling.verdict is not Verdict.REJECT, ruling.id), default=None)):
        return Outcome(candidate, candidate.mention if candidate.passes else None, dispute, rulings, None, True)
    # A mark stays as it was accepted, whichever label or boundary leads later.
    chosen = last.replacement or (last.subject if last.subject.spans else None)
    gold = _linked(chosen, len(candidate.annotators), vocabulary) if chosen else candidate.mention
    changed = len(standing) > 1 or Seen.of(candidate, voters).ballots != last.seen.ballots
    return Outcome(candidate, None if last.verdict is Verdict.REJECT else gold, dispute, rulings, last.id, changed)


def identities(candidate: Candidate) -> set[int]:
    """A digest of each way in which it was given."""
    if candidate.mention.spans:
        return {digest((version.mention.spans, version.mention.label)) for version in versions_of(candidate)}
    return {digest(phrase_key(wording)) for wording in candidate.phrasings if wording}


def gold_mentions(outcomes: Sequence[Outcome], vocabulary: Vocabulary | None) -> list[Mention]:
    """Each gold concept once. Where an edit has turned one into another, their votes are put together."""
    gold = [(outcome.gold, outcome) for outcome in outcomes if outcome.gold]
    meanings = iter(partition([mention for mention, _ in gold if not mention.spans], vocabulary))
    distinct: defaultdict[object, list[tuple[Mention, Outcome]]] = defaultdict(list)
    for mention, outcome in gold:
        distinct[(mention.spans, mention.label) if mention.spans else next(meanings)].append((mention, outcome))
    return [_merged(same) for same in distinct.values()]


def _merged(same: list[tuple[Mention, Outcome]]) -> Mention:
    # The latest decision says what the mention is.
    mention, _ = max(same, key=lambda pair: pair[1].holding or 0)
    return replace(mention, votes=len({who for _, outcome in same for who in outcome.candidate.annotators}))
