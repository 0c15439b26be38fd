"""Material for scoring, and simulated recognizers whose true scores are known."""

from random import Random

import numpy as np

from corpus.documents import Mention
from evaluation.intervals import Estimate
from evaluation.material import Material, Output, RunFacts, Setting, StudyItem
from evaluation.scoring.ledger import Counts
from evaluation.scoring.resampling import Difference, compare_pairs, ratio_intervals

LABELS = ["Disease", "Chemical"]


def ids(*numbers, score=None):
    return [Mention(f"name {number}", concepts=(f"X:{number}",), score=score) for number in numbers]


def scored(gold, *outputs, answers=(), **meta):
    """An item without its place. An output is a list of mentions, an `Output`, or None for a run that is older."""
    given = {n: Output(one) if isinstance(one, list) else one for n, one in enumerate(outputs, 1) if one is not None}
    return {"meta": meta, "gold": gold, "cleaned": dict(zip("abcdef", answers, strict=False)), "outputs": given}


def material(items, vocabulary=None, task="span", **setting):
    items = [StudyItem(position, str(position), "A title", **item) for position, item in enumerate(items, 1)]
    numbers = sorted({number for item in items for number in item.outputs})
    setting.setdefault("runs", [RunFacts(number, "ABCDEFGH"[number - 1]) for number in numbers])
    vocabularies = {run.number: vocabulary for run in setting["runs"]}
    return Material(Setting(task=task, **setting), items.__iter__, vocabulary, vocabularies)


def random_marks(random: Random, most: int = 6) -> list[Mention]:
    """They do not overlap each other, as in the tagging schemes that nervaluate is made for."""
    ends = sorted(random.sample(range(24), 2 * random.randint(0, most)))
    return [Mention("x", (span,), random.choice(LABELS)) for span in zip(ends[::2], ends[1::2], strict=True)]


def for_nervaluate(mentions: list[Mention]) -> list[dict[str, object]]:
    return [{"label": m.label, "start": m.spans[0][0], "end": m.spans[0][1] - 1} for m in mentions]


def simulated_runs(random, documents: int, skills: list[float]) -> list[Counts]:
    """Documents of four sentences. A hard document is hard in all its sentences, and for every run."""
    sources = np.repeat(np.arange(documents), 4)
    ease, noise = random.beta(3, 1, documents)[sources], random.gamma(1.5, 0.3, documents)[sources]
    gold = random.poisson(random.gamma(2, 0.6, documents)[sources])
    runs = []
    for skill in skills:
        hits = random.binomial(gold, ease * skill)
        values = np.column_stack([gold, hits, hits + random.poisson(noise), hits, np.full_like(gold, -1)])
        runs.append(Counts(np.arange(len(sources)), sources, values))
    return runs


def true_scores(skill: float) -> dict[str, float]:
    gold, hits, spurious = 1.2, 1.2 * 0.75 * skill, 0.45
    return {"recall": hits / gold, "precision": hits / (hits + spurious), "f1": 2 * hits / (gold + hits + spurious)}


def share_holding(families: list[list[tuple[Estimate, float]]]) -> float:
    """Of the families of estimates that have any interval, those in which each interval holds its true value."""
    held = [[one.low <= truth <= one.high for one, truth in family if one.low is not None] for family in families]
    return sum(all(each) for each in held if each) / sum(map(bool, held))


def coverage(documents: int, studies: int) -> dict[str, float]:
    random, truth = np.random.RandomState(documents), true_scores(1)
    intervals = [ratio_intervals(*simulated_runs(random, documents, [1])) for _ in range(studies)]
    return {name: share_holding([[(one[name], truth[name])] for one in intervals]) for name in truth}


def comparisons(documents: int, studies: int, skills: list[float]) -> tuple[float, float]:
    """How often any difference is called significant, and how often every interval holds its true difference."""
    random, significant, families = np.random.RandomState(documents), 0, []
    pairs = [(first, second) for second in range(len(skills)) for first in range(second)]
    truths = [true_scores(skills[second])["f1"] - true_scores(skills[first])["f1"] for first, second in pairs]
    for _ in range(studies):
        runs = simulated_runs(random, documents, skills)
        found = compare_pairs([(Difference("", "", ""), runs[first], runs[second]) for first, second in pairs])
        significant += any(one.is_significant for one in found)
        families.append([(one.f1, truth) for one, truth in zip(found, truths, strict=True)])
    return significant / studies, share_holding(families)
