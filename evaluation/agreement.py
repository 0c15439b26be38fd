"""Pairwise agreement: 2 · matches / (|A| + |B|), pooled over the items that both annotators answered."""

from array import array
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass
from itertools import combinations
from typing import TYPE_CHECKING, Any

from msgspec import Struct

from corpus.documents import Answers, Document, Mention, Span
from corpus.identifiers import linked_ids
from evaluation.intervals import Estimate, bootstrap
from evaluation.matching import most_pairs, overlapping
from evaluation.sameness import Meaning, one_concept_each, partition, standard_ids, unlinked
from vocabulary.lookup import Vocabulary

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

_Spans = tuple[Span, ...]


class PairAgreement(Struct, frozen=True):
    annotators: tuple[str, str]
    items: int
    matches: int
    mentions: int
    f1: float | None


class Agreement(Struct, frozen=True):
    # The mean over pairs. Its interval resamples source documents, and `n` counts them.
    pairwise_f1: Estimate
    pairs: list[PairAgreement]
    # Why there is no figure.
    undefined: str | None = None


def _phrases(answers: Answers, vocabulary: Vocabulary | None) -> dict[str, set[Meaning]]:
    given = [(name, single) for name, answer in answers.items() for single in one_concept_each(map(unlinked, answer))]
    units: dict[str, set[Meaning]] = {name: set() for name in answers}
    for (name, _), meaning in zip(given, partition([mention for _, mention in given], vocabulary), strict=True):
        units[name].add(meaning)
    return units


def _spans(answers: Answers, vocabulary: Vocabulary | None) -> dict[str, set[tuple[_Spans, int]]]:
    """A span that is marked twice, as two different things, counts twice, as it does in Knowtator."""
    marks: defaultdict[tuple[str, _Spans], set[frozenset[str]]] = defaultdict(set)
    for name, answer in answers.items():
        for mention in (mention for mention in answer if mention.spans):
            marks[name, mention.spans].add(frozenset(linked_ids(mention) or [mention.label]))
    # Two concepts on one span say the same in one mention as in two.
    fewest: dict[tuple[_Spans, frozenset[str]], int] = {}
    meanings = {(name, spans): (spans, frozenset().union(*given)) for (name, spans), given in marks.items()}
    for place, meaning in meanings.items():
        fewest[meaning] = min(len(marks[place]), fewest.get(meaning, len(marks[place])))
    units: dict[str, set[tuple[_Spans, int]]] = {name: set() for name in answers}
    for (name, spans), meaning in meanings.items():
        units[name].update((spans, copy) for copy in range(fewest[meaning]))
    return units


def _links(answers: Answers, vocabulary: Vocabulary | None) -> dict[str, set[tuple[_Spans, str]]]:
    """Each mention with each of its concepts, or with "" if it has none."""
    ids = standard_ids(
        [i for answer in answers.values() for mention in answer for i in linked_ids(mention)], vocabulary
    )
    return {
        name: {(mention.spans, ids.get(given, "")) for mention in answer for given in linked_ids(mention) or [""]}
        for name, answer in answers.items()
    }


def _marked_links(answers: Answers, vocabulary: Vocabulary | None) -> dict[str, set[tuple[_Spans, str]]]:
    return {name: {link for link in links if link[0]} for name, links in _links(answers, vocabulary).items()}


def _concepts(answers: Answers, vocabulary: Vocabulary | None) -> dict[str, set[str]]:
    return {name: {concept for _, concept in links if concept} for name, links in _links(answers, vocabulary).items()}


def _in_both(first: set[Any], second: set[Any]) -> int:
    return len(first & second)


def _overlaps(first: set[tuple[_Spans, int]], second: set[tuple[_Spans, int]]) -> int:
    return len(most_pairs(overlapping([spans for spans, _ in first], [spans for spans, _ in second])))


def _linked_overlaps(first: set[tuple[_Spans, str]], second: set[tuple[_Spans, str]]) -> int:
    left, right = list(first), list(second)
    pairs = overlapping([spans for spans, _ in left], [spans for spans, _ in right])
    return len(most_pairs([(a, b) for a, b in pairs if left[a][1] and left[a][1] == right[b][1]]))


@dataclass(frozen=True)
class _Level:
    # The fields of a mention that the level compares. An annotator who never gives one is left out.
    needs: frozenset[str]
    units: Callable[[Answers, Vocabulary | None], Mapping[str, Collection[Any]]]
    matches: Callable[[Any, Any], int]


LEVELS = {
    "phrase": _Level(frozenset({"text"}), _phrases, _in_both),
    "span": _Level(frozenset({"spans"}), _spans, _in_both),
    "overlap": _Level(frozenset({"spans"}), _spans, _overlaps),
    "linked": _Level(frozenset({"spans", "concepts"}), _marked_links, _linked_overlaps),
    "concept": _Level(frozenset({"concepts"}), _concepts, _in_both),
}


def fields_given(mentions: Iterable[Mention]) -> set[str]:
    given = set()
    for mention in mentions:
        given.update(
            [field for field in ("text", "spans", "concepts", "label", "attributes") if getattr(mention, field)]
        )
    return given


def measure_agreement(documents: Iterable[Document], vocabulary: Vocabulary | None) -> dict[str, Agreement]:
    sources: dict[str, int] = {}
    pairs: dict[tuple[str, str], int] = {}
    shared_items: Counter[int] = Counter()
    given: defaultdict[str, set[str]] = defaultdict(set)
    # Source, pair, matches and mentions, four numbers after four.
    counts = {name: array("q") for name in LEVELS}
    for document in documents:
        answers = document.annotations
        here = {name: fields_given(answer) for name, answer in answers.items()}
        for name, fields in here.items():
            given[name] |= fields
        if len(answers) < 2:
            continue
        source = sources.setdefault(str(document.meta.get("source", document.id)), len(sources))
        present = {pair: pairs.setdefault(pair, len(pairs)) for pair in combinations(sorted(answers), 2)}
        shared_items.update(present.values())
        anywhere = set().union(*here.values())
        for name, level in LEVELS.items():
            if level.needs & anywhere:
                units = level.units(answers, vocabulary)
                for (a, b), pair in present.items():
                    counts[name].extend(
                        (source, pair, level.matches(units[a], units[b]), len(units[a]) + len(units[b]))
                    )
    results = {}
    for name, level in LEVELS.items():
        able = {annotator for annotator, fields in given.items() if not fields or level.needs <= fields}
        usable = {pair: number for pair, number in sorted(pairs.items()) if able.issuperset(pair)}
        if reason := _why_undefined(level, given, able, usable):
            results[name] = Agreement(Estimate(), [], reason)
        else:
            results[name] = _pooled(counts[name], sources, len(pairs), usable, shared_items)
    return results


def _why_undefined(level: _Level, given: dict[str, set[str]], able: set[str], pairs: Collection[object]) -> str | None:
    if len(given) < 2:
        return "Agreement needs at least two annotators."
    if not any(given.values()):
        return "Every answer is empty."
    if len(able) < 2 or not any(given[annotator] for annotator in able):
        return f"Fewer than two annotators gave {' and '.join(sorted(level.needs, reverse=True))}."
    return None if pairs else "No two annotators answered the same item."


def _pooled(
    counts: "array[int]", sources: dict[str, int], width: int, pairs: dict[tuple[str, str], int], items: Counter[int]
) -> Agreement:
    import numpy as np
    from scipy.sparse import csr_array

    source, pair, *values = np.asarray(counts).reshape(-1, 4).T
    # Sources go in the order of their names, so that the order of the file does not change the draws.
    order = [number for _, number in sorted(sources.items())]
    matches, mentions = (
        csr_array((value.astype(float), (pair, source)), shape=(width, len(sources)))[list(pairs.values())][:, order]
        for value in values
    )

    def mean_f1(weights: "NDArray[np.float64]") -> float | None:
        totals = mentions @ weights
        counted = totals > 0
        return float(np.mean(2 * (matches @ weights)[counted] / totals[counted])) if counted.any() else None

    each = [
        PairAgreement(names, items[number], int(same), int(total), float(2 * same / total) if total else None)
        for (names, number), same, total in zip(pairs.items(), matches.sum(axis=1), mentions.sum(axis=1), strict=True)
    ]
    estimate = bootstrap(mean_f1, len(sources))
    return Agreement(
        estimate, each, "No pair gave anything on an item that both answered." if estimate.value is None else None
    )
