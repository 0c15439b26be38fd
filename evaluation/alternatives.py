"""How the gold would change under another rule, or without one annotator. Decisions hold in every case."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from corpus.documents import Document, Mention
from corpus.words import phrase_key
from evaluation.adjudication import Ruling, adjudicate, gold_mentions
from evaluation.consensus import RELIABILITY, Rule, apply_rule, rule_named
from evaluation.consensus.pools import Pools, gather
from evaluation.consensus.reliability.fits import Fit
from vocabulary.lookup import Vocabulary

MOST_EXAMPLES = 200
_HIGHEST_THRESHOLD = 15

_Gold = dict[Hashable, Mention]


class Shift(Struct):
    """Against today's gold. A mention whose boundaries, label, concepts or attributes change is lost and gained."""

    gained: int = 0
    lost: int = 0
    items: int = 0
    # The positions of the first of those items.
    examples: list[int] = []

    def add(self, position: int, gained: Sequence[Mention], lost: Sequence[Mention]) -> None:
        self.gained += len(gained)
        self.lost += len(lost)
        self.items += bool(gained or lost)
        if (gained or lost) and len(self.examples) < MOST_EXAMPLES:
            self.examples.append(position)


class Alternatives(Struct, frozen=True):
    items: int = 0
    gold: int = 0
    rules: dict[str, Shift] = {}
    without: dict[str, Shift] = {}

    def gold_after(self, shift: Shift) -> int:
        return self.gold + shift.gained - shift.lost


class ItemGold:
    """One item's gold, to be compared with what it could be."""

    def __init__(
        self, document: Document, rulings: Sequence[Ruling], rule: Rule, vocabulary: Vocabulary | None
    ) -> None:
        self._document, self._rulings, self._rule, self._vocabulary = document, rulings, rule, vocabulary
        self._pools = gather(document, vocabulary)
        self.today = self._gold(self._pools, rule)

    def under(self, rule: Rule) -> tuple[list[Mention], list[Mention]]:
        """What is gained, and what is lost."""
        return self._against(self._gold(self._pools, rule))

    def without(self, annotator: str) -> tuple[list[Mention], list[Mention]]:
        others = {name: answer for name, answer in self._document.annotations.items() if name != annotator}
        pools = gather(replace(self._document, annotations=others), self._vocabulary)
        return self._against(self._gold(pools, self._rule) if others else {})

    def _against(self, other: _Gold) -> tuple[list[Mention], list[Mention]]:
        gained = [mention for key, mention in other.items() if key not in self.today]
        return gained, [mention for key, mention in self.today.items() if key not in other]

    def _gold(self, pools: Pools, rule: Rule) -> _Gold:
        return {_identity(mention): mention for mention in self._mentions(pools, rule)}

    def _mentions(self, pools: Pools, rule: Rule) -> Iterator[Mention]:
        voters = len(pools.voters)
        if self._rulings:
            outcomes = adjudicate(apply_rule(pools, rule), self._rulings, voters, self._vocabulary)
            yield from gold_mentions(outcomes, self._vocabulary)
        elif isinstance(rule, Fit):
            yield from (candidate.mention for candidate in apply_rule(pools, rule) if candidate.passes)
        else:
            # Most pools fail on their count alone, and need not be described.
            yield from (pool.mention for pool in pools.listed if rule.passes(len(pool.annotators), voters))
            marked = (
                pool.candidate(rule, voters) for pool in pools.marked if rule.passes(len(pool.annotators), voters)
            )
            yield from (candidate.mention for candidate in marked if candidate.passes)


def _identity(mention: Mention) -> Hashable:
    if mention.spans:
        return mention.spans, mention.label, mention.concepts, msgspec.json.encode(mention.attributes, order="sorted")
    return mention.concepts or phrase_key(mention.text)


class Comparer:
    """Adds up the items of a study. Under `reliability`, leaving someone out keeps the others' fit as it is."""

    def __init__(self, rule: Rule, fit: Fit, most_voters: int, vocabulary: Vocabulary | None) -> None:
        thresholds = map(str, range(2, min(most_voters, _HIGHEST_THRESHOLD) + 1))
        self._rules = {
            name: rule_named(name, fit) for name in ("half", "majority", "all", RELIABILITY, "any", *thresholds)
        }
        self._rule, self._vocabulary = rule, vocabulary
        self._under = {name: Shift() for name in self._rules}
        self._without: defaultdict[str, Shift] = defaultdict(Shift)
        self._items = self._gold = 0

    def add(self, position: int, document: Document, rulings: Sequence[Ruling] = ()) -> None:
        gold = ItemGold(document, rulings, self._rule, self._vocabulary)
        self._items += 1
        self._gold += len(gold.today)
        for name, rule in self._rules.items():
            self._under[name].add(position, *gold.under(rule))
        for annotator in document.annotations:
            self._without[annotator].add(position, *gold.without(annotator))

    def result(self) -> Alternatives:
        return Alternatives(self._items, self._gold, self._under, dict(self._without))
