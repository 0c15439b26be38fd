"""A recognizer's mentions and its trace, laid out for a person to read."""

from dataclasses import dataclass

from corpus.documents import Mention, quote
from corpus.identifiers import linked_ids
from corpus.traces import Fate, Trace, TracedCandidate, TracedPhrase
from vocabulary.adjustments import Adjuster
from vocabulary.lookup import Vocabulary

_LOSERS_SHOWN = 8


@dataclass(frozen=True)
class Link:
    """One concept of one mention. An unlinked mention has a link to no concept."""

    mention: Mention
    concept: str
    name: str
    # Why the adjustments hold it back.
    objection: str

    @property
    def start(self) -> int | None:
        return self.mention.spans[0][0] if self.mention.spans else None


@dataclass(frozen=True)
class ShownCandidate:
    candidate: TracedCandidate
    words: str
    name: str
    objection: str


@dataclass(frozen=True)
class ShownPhrase:
    words: str
    head: str
    mapping_score: float | None
    candidates: list[ShownCandidate]
    more_candidates: int
    # Where the mentions that it explains begin.
    anchors: list[int]


def links_of(mentions: list[Mention], adjuster: Adjuster, vocabulary: Vocabulary | None) -> list[Link]:
    return [
        Link(mention, concept, _name(concept, vocabulary), adjuster.objection(mention, concept))
        for mention in mentions
        for concept in linked_ids(mention) or [""]
    ]


def shown_phrases(text: str, trace: Trace, links: list[Link], vocabulary: Vocabulary | None) -> list[ShownPhrase]:
    links_to: dict[str, list[Link]] = {}
    for link in links:
        links_to.setdefault(link.concept, []).append(link)
    anchored: set[int] = set()
    shown = []
    for phrase in trace.phrases:
        candidates, anchors = [], []
        for candidate in _worth_showing(phrase):
            rivals = links_to.get(candidate.concept, []) if candidate.fate is Fate.CHOSEN else []
            own = next((link for link in rivals if candidate.lies_in(link.mention)), None)
            if own and own.start is not None and own.start not in anchored:
                anchored.add(own.start)
                anchors.append(own.start)
            name = _name(candidate.concept, vocabulary) or candidate.name
            candidates.append(
                ShownCandidate(candidate, quote(text, candidate.spans), name, own.objection if own else "")
            )
        words, head = quote(text, [phrase.span]), quote(text, [phrase.head])
        more = len(phrase.candidates) - len(candidates)
        shown.append(ShownPhrase(words, "" if head == words else head, phrase.mapping_score, candidates, more, anchors))
    return shown


def _worth_showing(phrase: TracedPhrase) -> list[TracedCandidate]:
    return [one for rank, one in enumerate(phrase.candidates) if rank < _LOSERS_SHOWN or one.fate is Fate.CHOSEN]


def _name(concept_id: str, vocabulary: Vocabulary | None) -> str:
    return concept.name if vocabulary and concept_id and (concept := vocabulary.with_id(concept_id)) else ""
