"""Each run's failures, counted at the level of an item's distinct concepts, as the exact and partial scores are."""

from collections import Counter

from msgspec import Struct, field

from evaluation.failures.causes import OF_FALSE_POSITIVES, Cause, Failure
from evaluation.failures.concepts import Concepts
from evaluation.failures.places import Places
from evaluation.failures.sorting import Sorter, Verdict
from evaluation.material import Material, Output, RunFacts, StudyItem, Tags
from evaluation.phrase_matching import Judged, Match, judge_phrases
from evaluation.splits import is_hidden, on_equal_terms

MOST_GROUPS = 2000
MOST_EXAMPLES = 10


class Group(Struct):
    """Like failures."""

    failure: Failure
    # After any re-sorting.
    cause: Cause
    # As the first of them had them.
    words: str
    concept_name: str
    evidence: str
    count: int = 0
    # The ids of the first few items.
    examples: list[str] = field(default_factory=list)


class RunFailures(Struct):
    number: int
    name: str
    has_vocabulary: bool
    is_frozen_otherwise: bool = False
    items: int = 0
    items_without_trace: int = 0
    # The gold concepts by how well they were matched, and those of them that are in the run's vocabulary.
    matches: dict[Match, int] = field(default_factory=dict)
    in_vocabulary: dict[Match, int] = field(default_factory=dict)
    partial_causes: dict[Cause, int] = field(default_factory=dict)
    missed_causes: dict[Cause, int] = field(default_factory=dict)
    found: int = 0
    false_positive_causes: dict[Cause, int] = field(default_factory=dict)
    # Whether its vocabulary has parents. Without a hierarchy nothing can be too general or too specific.
    has_hierarchy: bool = False
    right_but_for_boundaries: int = 0
    resorted: int = 0
    # The most frequent first.
    misses: list[Group] = field(default_factory=list)
    false_positives: list[Group] = field(default_factory=list)


class Failures(Struct, frozen=True):
    runs: list[RunFailures]
    hidden_items: int
    # By the name of each run whose test results are post hoc, what changed.
    post_hoc: dict[str, str] = {}


def tag_of(run: int, *parts: object) -> str:
    return "\0".join(map(str, (run, *parts)))


def tag_of_group(run: int, group: Group) -> str:
    return tag_of(run, group.failure.phrase, group.failure.concept, group.failure.cause, group.cause)


def measure(material: Material, tags: Tags) -> Failures:
    material = on_equal_terms(material)
    counters = [_Counter(run, material, tags) for run in material.setting.runs]
    hidden = 0
    for item in material.items():
        hidden += is_hidden(item, material.setting)
        outputs = [item.outputs.get(counter.run.number) for counter in counters]
        # As in the scores, the runs are compared on the items that all of them answered.
        if all(output and not output.failure for output in outputs):
            places = Places(item.text)
            for counter, output in zip(counters, filter(None, outputs), strict=True):
                counter.add(item, output, places)
    post_hoc = {run.name: run.post_hoc for run in material.setting.runs if run.post_hoc}
    return Failures([counter.result() for counter in counters], hidden, post_hoc)


class _Counter:
    def __init__(self, run: RunFacts, material: Material, tags: Tags) -> None:
        self.run, self._tags = run, tags
        self._concepts = Concepts(material.run_vocabularies[run.number])
        self._resorted = {(word.failure, word.item): word.cause for word in material.setting.resortings}
        self._groups: dict[tuple[Failure, Cause], Group] = {}
        counts: tuple[Counter[Cause], ...] = Counter(), Counter(), Counter()
        vocabulary = self._concepts.vocabulary
        self._result = RunFailures(run.number, run.name, vocabulary is not None, run.is_frozen_otherwise)
        self._result.has_hierarchy = vocabulary is not None and vocabulary.has_parents()
        self._result.partial_causes, self._result.missed_causes, self._result.false_positive_causes = counts
        self._result.matches, self._result.in_vocabulary = Counter(), Counter()

    def add(self, item: StudyItem, output: Output, places: Places) -> None:
        result = self._result
        wanted, found = judge_phrases(item.gold, output.mentions, None, self._concepts.vocabulary)
        sorter = Sorter(places, item.gold, output.mentions, output.unadjusted or (), output.trace, self._concepts)
        result.items += 1
        result.items_without_trace += output.trace is None
        result.found += len(found)
        for gold in wanted:
            is_known = bool(self._concepts.meant_by(gold))
            result.matches[gold.match] += 1
            result.in_vocabulary[gold.match] += is_known
            self._tag(item, gold.match)
            self._tag(item, gold.match, is_known)
            if gold.match is not Match.EXACT:
                cause = self._count(item, gold, sorter.miss(gold))
                (result.missed_causes if gold.match is Match.NONE else result.partial_causes)[cause] += 1
                self._tag(item, cause, gold.match)
        for extra in (concept for concept in found if concept.match is not Match.EXACT):
            result.false_positive_causes[self._count(item, extra, sorter.false_positive(extra))] += 1
            # A concept that the study added may have the only parent.
            result.has_hierarchy |= bool(self._concepts.above(extra.concept))
            self._tag(item, "false positive")
        if misplaced := sorter.right_but_for_boundaries():
            result.right_but_for_boundaries += misplaced
            self._tag(item, "boundaries alone")

    def _count(self, item: StudyItem, judged: Judged, verdict: Verdict) -> Cause:
        failure = Failure.of(self.run.recognizer, judged.text, judged.concept, verdict[0])
        cause = self._resorted.get((failure, item.id)) or self._resorted.get((failure, "")) or failure.cause
        self._result.resorted += cause is not failure.cause
        group = self._groups.setdefault(
            (failure, cause), Group(failure, cause, judged.text, judged.concept_name, verdict[1])
        )
        group.count += 1
        if len(group.examples) < MOST_EXAMPLES and item.id not in group.examples:
            group.examples.append(item.id)
        self._tags.add(tag_of_group(self.run.number, group), item.position)
        self._tag(item, cause)
        return cause

    def _tag(self, item: StudyItem, *parts: object) -> None:
        self._tags.add(tag_of(self.run.number, *parts), item.position)

    def result(self) -> RunFailures:
        for group in sorted(self._groups.values(), key=lambda group: (-group.count, group.failure.phrase)):
            kept = self._result.false_positives if group.cause in OF_FALSE_POSITIVES else self._result.misses
            if len(kept) < MOST_GROUPS:
                kept.append(group)
            else:
                del self._tags.positions[tag_of_group(self.run.number, group)]
        return self._result
