"""Lining up a system's documents with the gold's, for scoring whole files."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass

from corpus.copies import attached, is_copy
from corpus.documents import FAILURE, Document, Mention
from corpus.errors import InputError, excerpt
from evaluation.scores import Score, Scorer
from vocabulary.adjustments import Adjuster, Adjustments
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
    # The system's mentions whose spans do not fit the gold's text. They count only by their words and concepts.
    misplaced_mentions: int


def compare(
    gold: Mapping[str, Document],
    system: Iterable[Document],
    answers: Mapping[str, Document] | None,
    vocabulary: Vocabulary | None,
) -> Comparison:
    wanted = {key: document for key, document in gold.items() if document.annotations}
    scorer = Scorer(vocabulary)
    # A subset filters the system's output, and never the gold.
    within_subset = Adjuster(Adjustments(), vocabulary).passing
    misplaced: list[str] = []

    def score(item: Document, found: list[Mention]) -> None:
        given = None
        if answers is not None:
            lists = (
                _on_gold_text(answers[item.id], item, lambda _: None).annotations.values() if item.id in answers else ()
            )
            given = [mention for answer in lists for mention in answer]
        scorer.add(only_answer(item), within_subset(found), given)

    unscored = failed = 0
    for document in system:
        if not (item := wanted.pop(document.id, None)):
            unscored += 1
        elif document.meta.get(FAILURE):
            failed += 1
        else:
            score(item, only_answer(_on_gold_text(document, item, misplaced.append)))
    if failed and not scorer.items:
        raise InputError("the recognizer failed on every annotated gold item.")
    if not scorer.items:
        raise InputError("it has no item with the id of an annotated gold item.")
    for item in wanted.values():
        score(item, [])
    return Comparison(scorer.scores(), scorer.items, len(wanted), unscored, failed, len(misplaced))


def only_answer(document: Document) -> list[Mention]:
    if len(document.annotations) > 1:
        raise InputError(
            f"item {document.id} has {len(document.annotations)} annotators, and scoring needs one. "
            "Combine them with `goldsmith consensus`."
        )
    return next(iter(document.annotations.values()), [])


def _on_gold_text(document: Document, item: Document, complain: Callable[[str], None]) -> Document:
    if document.text and item.text and not is_copy(document.text, item.text):
        raise InputError(f"item {item.id} reads {excerpt(document.text)}, which is not the gold's text for that id.")
    return attached(document, item.text, complain) if item.text else document
