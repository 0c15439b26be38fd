"""Answers as columns of numbers, so that the texts need not be kept and counting needs no loop."""

from array import array
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import accumulate, count
from typing import Any

import numpy as np

from corpus.documents import Answers, Mention, Span
from corpus.identifiers import linked_ids
from corpus.words import WORD
from evaluation.agreement.arrays import Ints
from evaluation.material import StudyItem
from evaluation.sameness import partition, standard_ids
from vocabulary.lookup import Vocabulary

_Spans = tuple[Span, ...]
# A mention's text, spans, label and concepts.
_Said = tuple[str, _Spans, str, tuple[str, ...]]

NONE = -1
# The columns that are written a row at a time.
_ITEM = ("position", "source", "id", "characters", "words", "lacks_text", "first_answer")
_ANSWER = ("item", "annotator", "first_row")
_SAID = ("phrase", "place", "label", "concept", "about", "links")
_PIECE = ("start", "end", "first_word", "after_word")


@dataclass(frozen=True)
class Table:
    """An item is here once for each set of its answers that is measured. Rows are in the order of their owners."""

    annotators: list[str]
    labels: list[str]
    concepts: list[str]
    # For each item. Sources and ids are ranks, so that the order of a file changes nothing.
    position: Ints
    source: Ints
    id: Ints
    characters: Ints
    words: Ints
    # 1 if a mark lies outside the text, as in a file that comes without its texts.
    lacks_text: Ints
    first_answer: Ints
    # For each answer, in the order of the annotators' names.
    item: Ints
    annotator: Ints
    first_row: Ints
    # For each concept of each mention: what it says, and which of its answer's marks on that place it is.
    said: Ints
    copy: Ints
    # For each thing said. `about` is its concept, or else the one that its words name.
    phrase: Ints
    place: Ints
    label: Ints
    concept: Ints
    about: Ints
    # 1 if it has a concept, or says that the vocabulary has none.
    links: Ints
    # For each place, and then for each of its pieces.
    first_piece: Ints
    start: Ints
    end: Ints
    first_word: Ints
    after_word: Ints


def _numbering() -> defaultdict[Any, int]:
    return defaultdict(count().__next__)


def _columns(values: "array[int]", names: tuple[str, ...]) -> dict[str, Ints]:
    return dict(zip(names, np.frombuffer(values, np.int32).reshape(-1, len(names)).T, strict=True))


def _ranks(names: Iterable[str]) -> Ints:
    listed = list(names)
    return np.argsort(np.array(sorted(range(len(listed)), key=listed.__getitem__), int))


class Encoder:
    def __init__(self, vocabulary: Vocabulary | None) -> None:
        self._vocabulary = vocabulary
        self._annotators, self._sources, self._ids = _numbering(), _numbering(), _numbering()
        self._phrases, self._labels, self._concepts = _numbering(), _numbering(), _numbering()
        self._items, self._answers, self._rows, self._said, self._pieces = (array("i") for _ in range(5))
        self._first_piece = array("i", [0])
        # By row. Few places are marked twice in one answer.
        self._copies: dict[int, int] = {}

    def add(self, item: StudyItem, answers: Answers) -> int:
        """Return the number under which the item stands with these answers."""
        given = {name: [(m.text, m.spans, m.label, m.concepts) for m in answers[name]] for name in sorted(answers)}
        mentions = list(dict.fromkeys([mention for answer in given.values() for mention in answer]))
        spans = sorted({mention[1] for mention in mentions if mention[1]})
        places, words = self._add_places(item.text, spans)
        said, marks = self._add_said(mentions, places)
        number, rows = len(self._items) // len(_ITEM), self._rows
        lacks_text = any(end > len(item.text) for pieces in spans for _, end in pieces)
        source, key = self._sources[str(item.meta.get("source", item.id))], self._ids[item.id]
        first_answer = len(self._answers) // len(_ANSWER)
        self._items.extend((item.position, source, key, len(item.text), words, lacks_text, first_answer))
        if sum(bool(mention[1]) for mention in mentions) > len(spans):
            self._note_copies(given.values(), said, marks)
        for name, answer in given.items():
            self._answers.extend((number, self._annotators[name], len(rows)))
            rows.extend([row for mention in answer for row in said[mention]])
        return number

    def _add_places(self, text: str, spans: list[_Spans]) -> tuple[dict[_Spans, int], int]:
        edges = list(accumulate(map(len, WORD.split(text))))
        starts, ends = edges[:-1:2], edges[1::2]
        places: dict[_Spans, int] = {(): NONE}
        for pieces in spans:
            places[pieces] = len(self._first_piece) - 1
            for start, end in pieces:
                self._pieces.extend((start, end, bisect_right(ends, start), bisect_left(starts, end)))
            self._first_piece.append(len(self._pieces) // len(_PIECE))
        return places, len(starts)

    def _add_said(
        self, mentions: list[_Said], places: dict[_Spans, int]
    ) -> tuple[dict[_Said, list[int]], dict[_Said, list[str]]]:
        """Give each mention a row for each concept. Return the rows, and the concepts."""
        links = {mention: linked_ids(Mention(concepts=mention[3])) for mention in mentions if mention[3]}
        ids = standard_ids([link for given in links.values() for link in given], self._vocabulary)
        links = {mention: [ids[link] for link in given] for mention, given in links.items()}
        singles = [(mention, concept) for mention in mentions for concept in links.get(mention) or [""]]
        # A phrase is judged by its words, if it has any.
        worded = [Mention(m[0], concepts=(concept,) if concept and not m[0] else ()) for m, concept in singles]
        said: dict[_Said, list[int]] = {mention: [] for mention in mentions}
        for (mention, concept), meaning in zip(singles, partition(worded, self._vocabulary), strict=True):
            said[mention].append(len(self._said) // len(_SAID))
            phrase = self._phrases[meaning.phrase or meaning] if mention[0] or concept else NONE
            about = self._concepts[named] if (named := concept or meaning.concept) else NONE
            place, label = places[mention[1]], self._labels[mention[2]]
            self._said.extend((phrase, place, label, about if concept else NONE, about, bool(mention[3])))
        return said, links

    def _note_copies(
        self, answers: Iterable[list[_Said]], said: dict[_Said, list[int]], links: dict[_Said, list[str]]
    ) -> None:
        """A span that is marked twice, as two different things, counts twice, as it does in Knowtator."""
        row = len(self._rows)
        marked = []
        for answer in answers:
            places: dict[_Spans, dict[frozenset[str], list[int]]] = {}
            for mention in answer:
                mark = frozenset(links.get(mention) or [mention[2]])
                places.setdefault(mention[1], {}).setdefault(mark, []).extend(
                    range(row, row := row + len(said[mention]))
                )
            marked += [((spans, frozenset().union(*marks)), marks) for spans, marks in places.items() if spans]
        # Two concepts on one span say the same in one mention as in two.
        fewest: dict[object, int] = {}
        for meaning, marks in marked:
            fewest[meaning] = min(len(marks), fewest.get(meaning, len(marks)))
        for meaning, marks in marked:
            for copy, mark in enumerate(sorted(marks, key=sorted) if fewest[meaning] > 1 else ()):
                self._copies.update(dict.fromkeys(marks[mark], copy % fewest[meaning]))

    def table(self) -> Table:
        columns = _columns(self._items, _ITEM) | _columns(self._answers, _ANSWER)
        columns |= _columns(self._said, _SAID) | _columns(self._pieces, _PIECE)
        for name, numbering in (("source", self._sources), ("id", self._ids), ("annotator", self._annotators)):
            columns[name] = _ranks(numbering)[columns[name]]
        columns["first_answer"] = np.append(columns["first_answer"], len(columns["item"]))
        columns["first_row"] = np.append(columns["first_row"], len(self._rows))
        copy = np.zeros(len(self._rows), np.int32)
        copy[list(self._copies)] = list(self._copies.values())
        return Table(
            annotators=sorted(self._annotators),
            labels=list(self._labels),
            concepts=list(self._concepts),
            said=np.frombuffer(self._rows, np.int32),
            copy=copy,
            first_piece=np.frombuffer(self._first_piece, np.int32),
            **columns,
        )
