"""One run on one genre's tuning items: first the threshold, and then the ladder of the 2009 study on top of it."""

import glob
from collections import Counter

from msgspec.structs import replace

from corpus.documents import Mention
from evaluation.material import Output, RunFacts, StudyItem, Tags
from evaluation.sameness import one_concept_each, partition
from evaluation.tuning.proposals import Errors
from evaluation.tuning.results import Trial, TunedRun
from evaluation.tuning.trials import THRESHOLDS, Trials, best, finding_types, most_frequent_types, ranked, with_blocks
from vocabulary.adjustments import Adjuster, Adjustments
from vocabulary.lookup import Vocabulary

_AS_RUN = "As it was run"


def unadjusted(output: Output) -> list[Mention]:
    return output.mentions if output.unadjusted is None else output.unadjusted


class Sweep:
    def __init__(self, run: RunFacts, vocabulary: Vocabulary | None, level: str) -> None:
        self.run, self.vocabulary, self.level = run, vocabulary, level
        self.trials = Trials({f"{at:g}": Adjustments(at) for at in THRESHOLDS}, vocabulary, level)
        # Of the gold's concepts, each once an item.
        self.types: Counter[str] = Counter()

    def add(self, item: StudyItem) -> None:
        self.trials.add(item.gold, unadjusted(item.outputs[self.run.number]))
        if self.vocabulary and len(self.vocabulary.header.types) > 1:
            meant = {meaning.concept for meaning in partition(one_concept_each(item.gold), self.vocabulary)} - {""}
            members = (member for one in meant for member in self.vocabulary.clusters.get(one, (one,)))
            self.types.update(code for known in map(self.vocabulary.with_id, members) if known for code in known.types)


class Ladder:
    def __init__(self, sweep: Sweep, approved: Adjustments) -> None:
        self._run, self._level, vocabulary = sweep.run, sweep.level, sweep.vocabulary
        self._sweep = sweep.trials.results()
        threshold = best(self._sweep).adjustments
        # A person chose the run's own blocks too.
        adjusted = with_blocks(threshold, self._run.adjustments, approved)
        rungs = {"Raw": Adjustments()}
        if threshold.threshold:
            rungs[f"At the threshold {threshold.threshold:g}"] = threshold
        if adjusted != threshold:
            rungs["Adjusted by the approved blocks"] = adjusted
        self._base = list(rungs)[-1]
        if findings := finding_types(vocabulary):
            rungs["Without Findings"] = replace(adjusted, types=tuple(f"-{glob.escape(code)}" for code in findings))
        if self._run.adjustments not in rungs.values():
            rungs[_AS_RUN] = self._run.adjustments
        self._rungs = Trials(rungs, vocabulary, self._level)
        by_types = most_frequent_types(adjusted, sweep.types, vocabulary) if vocabulary else {}
        self._by_types = Trials(by_types, vocabulary, self._level)
        self._errors = vocabulary and Errors(vocabulary, self._level)
        self._adjuster = Adjuster(adjusted, vocabulary)

    def add(self, item: StudyItem) -> None:
        found = unadjusted(item.outputs[self._run.number])
        self._rungs.add(item.gold, found)
        self._by_types.add(item.gold, found)
        if self._errors:
            self._errors.add(item.position, item.gold, self._adjuster.passing(found))

    def close(self, tags: Tags, prefix: str) -> TunedRun:
        rungs, by_types = self._rungs.results(), self._by_types.results()
        steps: list[Trial] = [*rungs, best(by_types)] if by_types else rungs
        ladder = ranked(sorted(steps, key=lambda rung: rung.name == _AS_RUN))
        f1 = next(rung.f1 or 0 for rung in rungs if rung.name == self._base)
        return TunedRun(
            self._run.number,
            self._run.name,
            self._level,
            best(ladder).adjustments,
            sweep=self._sweep if len({trial.counts for trial in self._sweep}) > 1 else [],
            ladder=ladder,
            frequent_types=by_types,
            blocks=self._errors.blocks(f1, tags, prefix) if self._errors else [],
            clusters=self._errors.clusters(tags, prefix) if self._errors else [],
        )
