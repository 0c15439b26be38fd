"""Counting an item's votes, and the rules that say how many are enough."""

from collections.abc import Iterable

from msgspec.structs import replace

from corpus.documents import Document
from corpus.errors import InputError
from evaluation.consensus.candidates import Candidate, Version
from evaluation.consensus.pools import Pools, gather
from evaluation.consensus.reliability.fits import Fit
from evaluation.consensus.thresholds import THRESHOLDS, Threshold, at_least
from vocabulary.lookup import Vocabulary

__all__ = [
    "RELIABILITY",
    "Candidate",
    "Rule",
    "Version",
    "apply_rule",
    "consensus_of",
    "count_votes",
    "is_held_back",
    "rule_named",
    "with_consensus",
]

Rule = Threshold | Fit
RELIABILITY = "reliability"


def rule_named(name: str, fit: Fit | None = None) -> Rule:
    """Without a fit, `reliability` trusts everyone alike."""
    if name.lower() == RELIABILITY:
        return fit or Fit()
    if name.isdecimal() and len(name) < 10 and int(name) > 0:
        return at_least(int(name))
    if name.lower() not in THRESHOLDS:
        raise InputError(
            f"No consensus rule is called {name!r}. Choose from: {', '.join(THRESHOLDS)}, {RELIABILITY}, "
            "or a number of votes."
        )
    return THRESHOLDS[name.lower()]


def count_votes(document: Document, rule: Rule, vocabulary: Vocabulary | None) -> list[Candidate]:
    """Each annotator votes once for a concept, out of all who answered the item, "nothing here" too."""
    return apply_rule(gather(document, vocabulary), rule)


def apply_rule(pools: Pools, rule: Rule) -> list[Candidate]:
    if isinstance(rule, Fit):
        # It needs numpy, which the site does without until then.
        from evaluation.consensus.reliability.judging import judge

        candidates = judge(pools, rule)
    else:
        candidates = [pool.candidate(rule, len(pools.voters)) for pool in pools.marked + pools.listed]
    return sorted(candidates, key=_reading_order)


def _reading_order(candidate: Candidate) -> tuple[object, ...]:
    mention = candidate.mention
    return mention.spans, -len(candidate.annotators), mention.text.casefold(), mention.concepts, mention.label


def is_held_back(candidate: Candidate, rule: Rule, voters: int) -> bool:
    """Whether enough annotators gave it, and it fails only because they differ on what it is."""
    if candidate.passes or not candidate.versions:
        return False
    if isinstance(rule, Fit):
        return len(candidate.annotators) == voters or (candidate.mention.score or 0) > 0.5
    return rule.passes(len(candidate.annotators), voters)


def consensus_of(document: Document, rule: Rule, vocabulary: Vocabulary | None) -> Document:
    return with_consensus(document, count_votes(document, rule, vocabulary))


def with_consensus(document: Document, candidates: Iterable[Candidate]) -> Document:
    """The document with one annotator, "consensus", or with none if nobody answered it."""
    if not document.annotations:
        return document
    gold = [candidate.mention for candidate in candidates if candidate.passes]
    return replace(
        document, meta=document.meta | {"voters": len(document.annotations)}, annotations={"consensus": gold}
    )
