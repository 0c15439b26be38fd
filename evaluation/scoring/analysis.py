"""Every run's scores, on the same items and with the same clusters."""

from array import array
from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import combinations

from corpus.documents import Mention
from evaluation.material import Material, StudyItem, Tags
from evaluation.scores import Scorer, pooled
from evaluation.scoring.books import Book
from evaluation.scoring.ceiling import independent_answers, measure_ceiling
from evaluation.scoring.ledger import GOLD, Roster, Sample, joined, tag_all
from evaluation.scoring.resampling import Difference, compare_pairs
from evaluation.scoring.results import Breakdown, Part, Scoring
from evaluation.scoring.semantic_types import NO_TYPE
from evaluation.splits import DEV, TEST, TRAIN, is_hidden, on_equal_terms, split_of

SCORED_TAG = "scored"
MOST_PARTS = 50
# More runs than this are each compared with the first alone.
MOST_RUNS_PAIRED = 6
_DETAILS = ("split", "group", "genre")


def part_tag(detail: str, place: int) -> str:
    return f"{detail}-{place}"


def all_answers(item: StudyItem) -> list[Mention] | None:
    return [mention for answer in item.cleaned.values() for mention in answer] if item.cleaned else None


def measure(material: Material, tags: Tags) -> Scoring:
    material = on_equal_terms(material)
    type_level = "exact" if material.setting.task == "list" else "concept"
    books = [Book(run, material.run_vocabularies[run.number], type_level) for run in material.setting.runs]
    roster, hidden, voters = Roster(), 0, array("I")
    parts: dict[str, defaultdict[str, array[int]]] = {detail: defaultdict(lambda: array("I")) for detail in _DETAILS}
    gold = GoldFields()
    for item in material.items() if books else ():
        if is_hidden(item, material.setting):
            hidden += 1
            continue
        row = roster.add(item)
        gold.add(item)
        voters.append(len(independent_answers(item)))
        answers = all_answers(item)
        for book in books:
            book.add(row, item, answers)
        for detail, rows in parts.items():
            rows[split_of(item) if detail == "split" else str(item.meta.get(detail) or "")].append(row)

    unscored = {
        book.run.name: "failed on every item" if book.rows["failed"] else "is older than every item"
        for book in books
        if voters and not book.rows["answered"]
    }
    books = [book for book in books if book.rows["answered"]]
    if not books:
        return Scoring(hidden_items=hidden, unscored_runs=unscored)
    sample, levels = roster.sample(), gold.leading_levels(material.setting.task)
    for book in books:
        sample = sample.only(roster.mask(book.rows["answered"]))
    sample.tag(tags, SCORED_TAG)
    by = {detail: _by_detail(detail, rows, roster, sample, books, levels, tags) for detail, rows in parts.items()}
    if type_level in levels and len((by_type := _by_type(books, type_level, sample, tags)).parts) > 1:
        by["type"] = by_type
    return Scoring(
        sample.size,
        hidden,
        levels,
        max(len(set(book.vocabulary.clusters.values())) if book.vocabulary else 0 for book in books),
        [book.close(roster, sample, levels, tags) for book in books],
        unscored,
        differences({book.run.name: book.scorer for book in books}, levels, sample),
        {detail: breakdown for detail, breakdown in by.items() if any(part.name for part in breakdown.parts)},
        measure_ceiling(material, [book.run for book in books], levels, sample, voters, tags),
    )


class GoldFields:
    """What the gold gives, which decides the levels that lead."""

    def __init__(self) -> None:
        self._has = {"concept": False, "mention": False}

    def add(self, item: StudyItem) -> None:
        self._has["concept"] = self._has["concept"] or any(mention.concepts for mention in item.gold)
        self._has["mention"] = self._has["mention"] or any(mention.spans for mention in item.gold)

    def leading_levels(self, task: str) -> list[str]:
        """Those of the 2009 study for marked or linked gold, and those of the 2003 study for lists."""
        return [level for level, has in self._has.items() if has and task != "list"] or ["exact", "partial"]


def differences(scorers: Mapping[str, Scorer], levels: Sequence[str], sample: Sample) -> list[Difference]:
    names = list(scorers)
    pairs = combinations(names, 2) if len(names) <= MOST_RUNS_PAIRED else ((names[0], name) for name in names[1:])
    return compare_pairs(
        [
            (Difference(*pair, level), scorers[pair[0]].counts(level, sample), scorers[pair[1]].counts(level, sample))
            for pair in pairs
            for level in levels
            if not any(scorers[name].why_undefined(level) for name in pair)
        ]
    )


def _by_detail(
    detail: str,
    rows: Mapping[str, "array[int]"],
    roster: Roster,
    sample: Sample,
    books: Sequence[Book],
    levels: Sequence[str],
    tags: Tags,
) -> Breakdown:
    if not any(rows):
        return Breakdown([])
    largest = sorted(rows, key=lambda name: (-len(rows[name]), name))[:MOST_PARTS]
    order = {TRAIN: -3, DEV: -2, TEST: -1} if detail == "split" else {}
    parts: list[Part] = []
    for name in sorted(largest, key=lambda name: (not name, order.get(name, 0), name)):
        if (part := sample.only(roster.mask(rows[name]))).size:
            part.tag(tags, part_tag(detail, len(parts)))
            runs = {book.run.name: {level: book.scorer.score(level, part) for level in levels} for book in books}
            parts.append(Part(name, part.size, runs))
    return Breakdown(parts, len(rows) - len(largest))


def _by_type(books: Sequence[Book], level: str, sample: Sample, tags: Tags) -> Breakdown:
    typed = [(book, book.by_type) for book in books if book.by_type and not book.scorer.why_undefined(level)]
    titles = {code: title for book in books if book.vocabulary for code, title in book.vocabulary.header.types.items()}

    def gold_count(code: str) -> int:
        return max(int(by_type.ledger.counts(code, sample).values[:, GOLD].sum()) for _, by_type in typed)

    codes = {code for _, by_type in typed for code in by_type.codes}
    largest = sorted(codes, key=lambda code: (-gold_count(code), code))[:MOST_PARTS]
    parts: list[Part] = []
    for code in sorted(largest, key=lambda code: code == NO_TYPE):
        counts = {book.run.name: by_type.ledger.counts(code, sample) for book, by_type in typed}
        if len(positions := joined(list(counts.values())).positions):
            tag_all(tags, tag := part_tag("type", len(parts)), positions)
            runs = {name: {level: pooled(own)} for name, own in counts.items()}
            parts.append(Part(titles.get(code) or code, len(tags.positions[tag]), runs))
    return Breakdown(parts, len(codes) - len(largest))
