"""Sorting an item's ballots by what they vote for, which no rule affects."""

from typing import NamedTuple

from corpus.documents import Document
from corpus.identifiers import linked_ids
from evaluation.consensus.extents import Words
from evaluation.consensus.listed import ListedPool, pool_listed
from evaluation.consensus.marked import MarkedPool
from evaluation.consensus.pooling import pool_marks
from evaluation.sameness import standard_ids
from vocabulary.lookup import Vocabulary


class Pools(NamedTuple):
    # Everyone who answered the item, "nothing here" too.
    voters: list[str]
    words: Words
    marked: list[MarkedPool]
    listed: list[ListedPool]


def gather(document: Document, vocabulary: Vocabulary | None) -> Pools:
    ballots = [(annotator, mention) for annotator, answer in document.annotations.items() for mention in answer]
    words = Words(document.text)
    marked = []
    # Among people who list, a mention with a span votes by its words. So does one that has lost its span.
    if all(any(mention.spans for mention in answer) for answer in document.annotations.values() if answer):
        marks = [ballot for ballot in ballots if ballot[1].spans]
        ids = standard_ids([concept for _, mention in marks for concept in linked_ids(mention)], vocabulary)
        marked = [MarkedPool(pool, words, ids, vocabulary) for pool in pool_marks(marks, words)]
        ballots = [ballot for ballot in ballots if not ballot[1].spans]
    return Pools(sorted(document.annotations), words, marked, pool_listed(ballots, document.text, vocabulary))
