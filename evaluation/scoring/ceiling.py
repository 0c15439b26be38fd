"""How well people do at the recognizers' task: each annotator against the unadjudicated consensus of the others.

Nobody is judged by a gold that their own answer helped to make, and the runs are judged by the same references.
"""

from array import array
from collections import Counter, defaultdict
from collections.abc import Sequence

from corpus.documents import Answers, Document
from evaluation.consensus import RELIABILITY, consensus_of, rule_named
from evaluation.consensus.thresholds import Threshold
from evaluation.material import Material, RunFacts, StudyItem, Tags
from evaluation.scores import Score, Scorer, pooled
from evaluation.scoring.ledger import Roster, Sample, joined
from evaluation.scoring.results import Ceiling, Judge

CEILING_TAG = "ceiling"
# An item of k annotators needs k consensuses of k - 1 answers. Past this many, a sample of the items is taken.
_MOST_ANSWERS_COUNTED = 60_000
_MOST_ANNOTATORS = 24
_SEED = 2003


def independent_answers(item: StudyItem) -> Answers:
    return item.cleaned if item.independent is None else item.independent


def annotator_tag(name: str) -> str:
    return f"{CEILING_TAG}-{name}"


def measure_ceiling(
    material: Material,
    runs: Sequence[RunFacts],
    levels: Sequence[str],
    sample: Sample,
    voters: "array[int]",
    tags: Tags,
) -> Ceiling | None:
    """`voters` has the number of independent answers for each row of the sample."""
    import numpy as np

    counts = np.array(voters, np.int64)
    eligible = np.flatnonzero(sample.chosen & (counts > 1))
    if not len(eligible):
        return None
    drawn = np.random.RandomState(_SEED).permutation(eligible)
    costs = counts[drawn] * (counts[drawn] - 1)
    wanted = set(sample.positions[drawn[np.cumsum(costs) - costs < _MOST_ANSWERS_COUNTED]].tolist())
    # What `reliability` learned, it learned from the answer that is left out too.
    rule = "half" if material.setting.rule in ("", RELIABILITY) else material.setting.rule
    panel = _Panel(material, runs, levels, rule)
    for item in material.items():
        if item.position in wanted:
            panel.add(item, tags)
    busiest = sorted(panel.answered, key=lambda name: (-panel.answered[name], name))[:_MOST_ANNOTATORS]
    return Ceiling(
        rule,
        len(eligible),
        panel.judge("All annotators", sorted(panel.answered), len(wanted)),
        [panel.judge(name, [name], panel.answered[name]) for name in sorted(busiest)],
        len(panel.answered) - len(busiest),
        panel.with_one_other,
        panel.needing_all,
    )


class _Panel:
    def __init__(self, material: Material, runs: Sequence[RunFacts], levels: Sequence[str], rule: str) -> None:
        self._runs, self._levels, self._rule, self._vocabulary = runs, levels, rule, material.vocabulary
        # People's concepts count in the same clusters as the runs'.
        own = material.vocabulary and material.vocabulary.with_clusters(
            [*material.vocabulary.clusters.values(), *material.setting.clusters]
        )
        vocabularies = [own, *(material.run_vocabularies[run.number] for run in runs)]
        # For each annotator: their own scorer, and then each run's.
        self._scorers = defaultdict[str, list[Scorer]](lambda: [Scorer(used, levels) for used in vocabularies])
        self._roster = Roster()
        self.answered: Counter[str] = Counter()
        self.with_one_other = self.needing_all = 0

    def add(self, item: StudyItem, tags: Tags) -> None:
        row, answers = self._roster.add(item), independent_answers(item)
        outputs = [item.outputs[run.number].mentions for run in self._runs]
        # A number of votes cannot ask for more than are left.
        left = len(answers) - 1
        rule = rule_named(str(min(int(self._rule), left)) if self._rule.isdecimal() else self._rule)
        self.with_one_other += left == 1
        self.needing_all += left > 1 and isinstance(rule, Threshold) and not rule.passes(left - 1, left)
        tags.add(CEILING_TAG, item.position)
        for name, answer in answers.items():
            others = Document(
                item.id, item.text, {}, {other: given for other, given in answers.items() if other != name}
            )
            [reference] = consensus_of(others, rule, self._vocabulary).annotations.values()
            for scorer, found in zip(self._scorers[name], (answer, *outputs), strict=True):
                scorer.add(reference, found, None, row)
            self.answered[name] += 1
            tags.add(annotator_tag(name), item.position)

    def judge(self, title: str, names: Sequence[str], items: int) -> Judge:
        sample = self._roster.sample()

        def score(place: int, level: str) -> Score:
            # Whoever does not link has no score for concepts, so the runs have none in that person's place either.
            rows = [self._scorers[name] for name in names]
            reasons = [scorers[0].why_undefined(level) or scorers[place].why_undefined(level) for scorers in rows]
            able = [scorers[place] for scorers, reason in zip(rows, reasons, strict=True) if not reason]
            if not able:
                return Score(undefined=f"One of the two sides gives nothing to compare at the level {level}.")
            return pooled(joined([scorer.counts(level, sample) for scorer in able]))

        own, *runs = ({level: score(place, level) for level in self._levels} for place in range(len(self._runs) + 1))
        return Judge(title, items, own, {run.name: scores for run, scores in zip(self._runs, runs, strict=True)})
