"""Counting an item's votes, and the rules that say how many are enough."""

from msgspec.structs import replace

from corpus.documents import Document
from corpus.errors import InputError
from evaluation.consensus.candidates import Candidate, Version
from evaluation.consensus.pools import gather
from evaluation.consensus.thresholds import THRESHOLDS, Threshold, at_least
from vocabulary.lookup import Vocabulary

__all__ = ["Candidate", "Rule", "Version", "consensus_of", "count_votes", "rule_named"]

Rule = Threshold


def rule_named(name: str) -> Rule:
    if name.isdecimal() and len(name) < 10 and int(name) > 0:
        return at_least(int(name))
    if name.lower() not in THRESHOLDS:
        raise InputError(
            f"No consensus rule is called {name!r}. Choose from: {', '.join(THRESHOLDS)}, or a number of votes."
        )
    return THRESHOLDS[name.lower()]


def count_votes(document: Document, rule: Rule, vocabulary: Vocabulary | None) -> list[Candidate]:
    """Each annotator votes once for a concept, out of all who answered the item, "nothing here" too."""
    pools = gather(document, vocabulary)
    candidates = [pool.candidate(rule, len(pools.voters)) for pool in pools.marked + pools.listed]
    return sorted(candidates, key=_reading_order)


def _reading_order(candidate: Candidate) -> tuple[object, ...]:
    mention = candidate.mention
    return mention.spans, -len(candidate.annotators), mention.text.casefold(), mention.concepts, mention.label


def consensus_of(document: Document, rule: Rule, vocabulary: Vocabulary | None) -> Document:
    """The document with one annotator, "consensus", or with none if nobody answered it."""
    if not document.annotations:
        return document
    gold = [candidate.mention for candidate in count_votes(document, rule, vocabulary) if candidate.passes]
    return replace(
        document, meta=document.meta | {"voters": len(document.annotations)}, annotations={"consensus": gold}
    )
