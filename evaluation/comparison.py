"""Lining up a system's documents with the gold's, for scoring whole files."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from msgspec.structs import replace

from corpus.documents import FAILURE, Document, Mention
from corpus.errors import InputError, excerpt
from corpus.identifiers import linked_ids
from evaluation.scores import Score, Scorer
from vocabulary.lookup import Vocabulary


@dataclass(frozen=True)
class Comparison:
    scores: dict[str, Score]
    items: int
    # Gold items that the system's file lacks. Many tools omit an item in which they find nothing.
    missing_items: int
    # The system's items that nobody annotated.
    unscored_items: int
    # Gold items on which the system failed. It gave no answer to them, so they are in no figure.
    failed_items: int


def compare(
    gold: Mapping[str, Document],
    system: Iterable[Document],
    answers: Mapping[str, Document] | None,
    vocabulary: Vocabulary | None,
) -> Comparison:
    wanted = {key: document for key, document in gold.items() if document.annotations}
    scorer = Scorer(vocabulary)

    def score(item: Document, found: list[Mention]) -> None:
        given = None
        if answers is not None:
            lists = _same_item(answers[item.id], item).annotations.values() if item.id in answers else ()
            given = [mention for answer in lists for mention in answer]
        scorer.add(only_answer(item), _within_subset(found, vocabulary), given)

    unscored = failed = 0
    for document in system:
        if not (item := wanted.pop(document.id, None)):
            unscored += 1
        elif document.meta.get(FAILURE):
            failed += 1
        else:
            score(item, only_answer(_same_item(document, item)))
    if failed and not scorer.items:
        raise InputError("the recognizer failed on every annotated gold item.")
    if not scorer.items:
        raise InputError("it has no item with the id of an annotated gold item.")
    for item in wanted.values():
        score(item, [])
    return Comparison(scorer.scores(), scorer.items, len(wanted), unscored, failed)


def only_answer(document: Document) -> list[Mention]:
    if len(document.annotations) > 1:
        raise InputError(
            f"item {document.id} has {len(document.annotations)} annotators, and scoring needs one. "
            "Combine them with `goldsmith consensus`."
        )
    return next(iter(document.annotations.values()), [])


def _same_item(document: Document, item: Document) -> Document:
    # Some formats write line breaks as spaces, which moves no offset.
    if document.text and item.text and document.text != item.text and document.text.split() != item.text.split():
        raise InputError(f"item {item.id} reads {excerpt(document.text)}, which is not the gold's text for that id.")
    return document


def _within_subset(mentions: list[Mention], vocabulary: Vocabulary | None) -> list[Mention]:
    """A subset filters the system's output, and never the gold."""
    if vocabulary is None:
        return mentions
    kept = []
    for mention in mentions:
        ids = linked_ids(mention)
        inside = [
            given for given in ids if not (concept := vocabulary.with_id(given)) or vocabulary.includes(concept.id)
        ]
        if inside == ids:
            kept.append(mention)
        elif inside:
            kept.append(replace(mention, concepts=tuple(inside)))
    return kept
