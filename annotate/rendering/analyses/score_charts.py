"""The two charts of the 2003 paper, and the same for pooled scores."""

from collections.abc import Sequence

from annotate.rendering.analyses.score_tables import POOLED, pooled, ratio
from annotate.rendering.blocks import Chart, Figure, Series
from annotate.rendering.figures import UNDEFINED, percent
from annotate.rendering.words import RATIO_NAMES
from evaluation.intervals import Estimate
from evaluation.scoring.analysis import SCORED_TAG
from evaluation.scoring.books import item_tag
from evaluation.scoring.results import RunScores, ScoredItem


def means_chart(run: RunScores) -> Chart:
    levels = {level: run.scores[level].mean for level in ("exact", "partial")}
    shown = [name for name in RATIO_NAMES if name != "weak_precision" or levels["exact"].get(name, Estimate()).n]
    series = [
        Series(level.capitalize(), [ratio(means.get(name, Estimate()), SCORED_TAG) for name in shown])
        for level, means in levels.items()
    ]
    caption = f"{run.name}: means over items, with 95% t intervals"
    return Chart(f"means-{run.number}", caption, "bars", [RATIO_NAMES[name] for name in shown], series)


def pooled_chart(runs: Sequence[RunScores], levels: Sequence[str]) -> Chart:
    """Each ratio at the first level, and F1 at the other."""
    shown = [(name, level) for level in levels for name in POOLED if level == levels[0] or name == "f1"]
    series = [Series(run.name, [pooled(run.scores[level], name, SCORED_TAG) for name, level in shown]) for run in runs]
    categories = [f"{POOLED[name]}, {level}" for name, level in shown]
    return Chart("pooled", "Pooled scores, with 95% intervals", "bars", categories, series)


def item_charts(number: int, name: str, items: Sequence[ScoredItem]) -> list[Chart]:
    """Partial matches stacked on exact ones. Without answers there is no weak precision, and precision stands in."""
    has_answers = any(item.exact.found_weakly_matched is not None for item in items)

    def chart(measure: str) -> Chart:
        exact, added = [], []
        for item in items:
            alone, together, tag = getattr(item.exact, measure), getattr(item.partial, measure), item_tag(item.position)
            exact.append(Figure(percent(alone), alone, opens=tag))
            gain = None if alone is None else together - alone
            added.append(Figure(UNDEFINED if gain is None else percent(gain), gain, opens=tag))
        series = [Series("Exact", exact), Series("Added by partial matches", added)]
        caption = f"{name}: {RATIO_NAMES[measure].lower()} by item"
        return Chart(f"{measure}-by-item-{number}", caption, "stacked", [str(item.position) for item in items], series)

    return [chart("recall"), chart("weak_precision" if has_answers else "precision")]
