"""Counting an item's votes, and the rules that say how many are enough."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable

from msgspec import Struct
from msgspec.structs import replace

from corpus.documents import Document, Mention, Span
from corpus.errors import InputError
from corpus.identifiers import NOT_IN_VOCABULARY, linked_ids
from corpus.words import phrase_key
from evaluation.sameness import Meaning, concepts_named, member_meant, one_concept_each, partition, standard_ids
from vocabulary.lookup import Vocabulary

# Whether so many votes, out of so many voters, pass.
Rule = Callable[[int, int], bool]

RULES: dict[str, Rule] = {
    # One vote of two is a plain disagreement, so it waits for a decision.
    "half": lambda votes, voters: 2 * votes >= voters and (votes, voters) != (1, 2),
    "majority": lambda votes, voters: 2 * votes > voters,
    "any": lambda votes, voters: votes > 0,
    "all": lambda votes, voters: votes == voters,
}

# An annotator and a mention that they gave.
_Ballot = tuple[str, Mention]


class Version(Struct, frozen=True):
    mention: Mention
    votes: int


class Candidate(Struct, frozen=True):
    """A concept that at least one of an item's annotators gave."""

    mention: Mention
    annotators: list[str]
    # Every wording that voted for it.
    phrasings: list[str]
    passes: bool
    # For a span on whose label, concepts or attributes its annotators differ.
    versions: list[Version] = []


def rule_named(name: str) -> Rule:
    if name.isdecimal() and int(name) > 0:
        return lambda votes, voters: votes >= int(name)
    if name.lower() not in RULES:
        raise InputError(
            f"No consensus rule is called {name!r}. Choose from: {', '.join(RULES)}, or a number of votes."
        )
    return RULES[name.lower()]


def count_votes(document: Document, rule: Rule, vocabulary: Vocabulary | None) -> list[Candidate]:
    """Each annotator votes once for a concept, out of all who answered the item, "nothing here" too."""
    ballots = [(annotator, mention) for annotator, answer in document.annotations.items() for mention in answer]
    if all(any(mention.spans for mention in answer) for answer in document.annotations.values() if answer):
        # Among people who mark, a mention that has lost its span votes by its words.
        elected = _marked([ballot for ballot in ballots if ballot[1].spans], rule, vocabulary)
        elected += _listed([ballot for ballot in ballots if not ballot[1].spans], document.text, vocabulary)
    else:
        elected = _listed(ballots, document.text, vocabulary)
    candidates = []
    for mention, group in elected:
        annotators = sorted({annotator for annotator, _ in group})
        mention = replace(
            mention,
            concepts=tuple(member_meant(c, (ballot for _, ballot in group), vocabulary) for c in mention.concepts),
            label=_commonest([ballot.label for _, ballot in group if ballot.label] or [""]),
            attributes=_shared_attributes([ballot for _, ballot in group]),
            votes=len(annotators),
        )
        phrasings = sorted({ballot.text for _, ballot in group})
        versions = _versions(group, vocabulary) if mention.spans else []
        passes = _settles(rule, versions, len(annotators)) and rule(len(annotators), len(document.annotations))
        candidates.append(Candidate(mention, annotators, phrasings, passes, versions))
    return sorted(candidates, key=_reading_order)


def _settles(rule: Rule, versions: list[Version], voters: int) -> bool:
    """Whoever gave a span must also agree on what it is. A tie waits, unless the rule takes any one vote."""
    if not versions:
        return True
    return rule(versions[0].votes if versions[0].votes > versions[1].votes else 1, voters)


def _versions(group: list[_Ballot], vocabulary: Vocabulary | None) -> list[Version]:
    """The ways in which a span was described, most votes first, if there are several."""
    if all(
        (m.label, m.concepts, m.attributes) == (group[0][1].label, group[0][1].concepts, group[0][1].attributes)
        for _, m in group
    ):
        return []
    ids = standard_ids([concept for _, mention in group for concept in linked_ids(mention)], vocabulary)
    described: dict[str, Mention] = {}
    for annotator, mention in sorted(group, key=lambda ballot: (ballot[0], ballot[1].label)):
        earlier = described.get(annotator, replace(mention, concepts=(), score=None))
        described[annotator] = replace(
            earlier, concepts=earlier.concepts + mention.concepts, attributes=mention.attributes | earlier.attributes
        )

    def links(mention: Mention) -> frozenset[str]:
        return frozenset(ids[concept] for concept in linked_ids(mention))

    def supports(given: Mention, version: Mention) -> bool:
        # An annotator who does not link has no vote on concepts.
        same_links = not given.concepts or (bool(version.concepts) and links(given) == links(version))
        return same_links and (given.label, given.attributes) == (version.label, version.attributes)

    distinct: list[Mention] = []
    for mention in sorted(
        described.values(), key=lambda m: (not m.concepts, m.label, sorted(m.concepts), str(m.attributes))
    ):
        distinct += [] if any(supports(mention, version) for version in distinct) else [mention]
    versions = [Version(version, sum(supports(given, version) for given in described.values())) for version in distinct]
    return sorted(versions, key=lambda version: -version.votes) if len(versions) > 1 else []


def _reading_order(candidate: Candidate) -> tuple[object, ...]:
    mention = candidate.mention
    return mention.spans, -len(candidate.annotators), mention.text.casefold(), mention.concepts


def _commonest(values: Iterable[str]) -> str:
    counts = Counter(values)
    return min(counts, key=lambda value: (-counts[value], value))


def _shared_attributes(mentions: list[Mention]) -> dict[str, object]:
    """The attributes that more than half of the mentions have."""
    stated = [pair for mention in mentions for pair in mention.attributes.items()]
    return dict(sorted((pair for pair in stated if 2 * stated.count(pair) > len(mentions)), key=lambda pair: pair[0]))


def _marked(ballots: list[_Ballot], rule: Rule, vocabulary: Vocabulary | None) -> list[tuple[Mention, list[_Ballot]]]:
    ids = standard_ids([concept for _, mention in ballots for concept in linked_ids(mention)], vocabulary)
    groups: defaultdict[tuple[Span, ...], list[_Ballot]] = defaultdict(list)
    for ballot in ballots:
        groups[ballot[1].spans].append(ballot)
    elected = []
    for spans, group in groups.items():
        # An annotator who does not link has no vote on concepts.
        links = {
            (annotator, concept)
            for annotator, mention in group
            if mention.concepts
            for concept in [ids[given] for given in linked_ids(mention)] or [NOT_IN_VOCABULARY]
        }
        linkers = len({annotator for annotator, _ in links})
        votes = Counter(concept for _, concept in links)
        concepts = sorted(concept for concept, count in votes.items() if count == linkers or rule(count, linkers))
        elected.append((Mention(group[0][1].text, spans, concepts=tuple(concepts)), group))
    return elected


def _listed(ballots: list[_Ballot], text: str, vocabulary: Vocabulary | None) -> list[tuple[Mention, list[_Ballot]]]:
    ballots = [(annotator, single) for annotator, mention in ballots for single in one_concept_each([mention])]
    meanings = partition(_with_borrowed_links([mention for _, mention in ballots], vocabulary), vocabulary)
    groups: defaultdict[Meaning, list[_Ballot]] = defaultdict(list)
    for meaning, ballot in zip(meanings, ballots, strict=True):
        groups[meaning].append(ballot)
    return [
        (Mention(_wording(group, text), concepts=(meaning.concept,) if meaning.concept else ()), group)
        for meaning, group in groups.items()
    ]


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


def _wording(group: list[_Ballot], text: str) -> str:
    """The wording that most annotators used. A tie goes to the item's own words, then to the shortest."""
    wordings = {(annotator, mention.text) for annotator, mention in group if mention.text}
    spellings = Counter(wording for _, wording in wordings)
    if len(spellings) < 2:
        return next(iter(spellings), "")
    phrases = Counter(key for _, key in {(annotator, phrase_key(wording)) for annotator, wording in wordings})
    return min(spellings, key=lambda w: (-phrases[phrase_key(w)], -spellings[w], w not in text, len(w), w.swapcase()))


def consensus_of(document: Document, rule: Rule, vocabulary: Vocabulary | None) -> Document:
    """The document with one annotator, "consensus", or with none if nobody answered it."""
    if not document.annotations:
        return document
    gold = [candidate.mention for candidate in count_votes(document, rule, vocabulary) if candidate.passes]
    return replace(
        document, meta=document.meta | {"voters": len(document.annotations)}, annotations={"consensus": gold}
    )
