"""The cells and tables that scores and tuning share."""

from collections.abc import Sequence

from msgspec.structs import replace

from annotate.rendering.blocks import Figure, Sentence, Table
from annotate.rendering.figures import UNDEFINED, interval, percent
from evaluation.intervals import Estimate
from evaluation.scores import Score, Tally
from evaluation.scoring.resampling import Difference

Row = list[str | Figure]
POOLED = {"precision": "Precision", "recall": "Recall", "f1": "F1"}
COLUMNS = [*POOLED.values(), "Gold", "Found"]
POOLED_NOTE = "Pooled over items. The 95% intervals resample source documents."


def ratio(estimate: Estimate, opens: str, *, stressed: bool = False) -> Figure:
    detail = "" if estimate.low is None else interval(estimate)
    opens *= estimate.value is not None
    return Figure(percent(estimate.value), estimate.value, estimate.low, estimate.high, detail, opens, stressed)


def count(number: int, opens: str, words: str = "{}") -> Figure:
    return Figure(words.format(f"{number:,}"), number, opens=opens if number else "")


def pooled(score: Score, name: str, opens: str) -> Figure:
    if score.undefined:
        return Figure(UNDEFINED, detail=score.undefined if name == "f1" else "")
    return ratio(score.intervals.get(name, Estimate()), opens, stressed=name == "f1")


def fraction(matched: int | None, out_of: int, opens: str) -> Figure:
    return Figure(UNDEFINED) if matched is None else count(matched, opens, f"{{}} of {out_of:,}")


def matches(counts: Tally, opens: str) -> Row:
    sides = (counts.gold, counts.gold_matched), (counts.found, counts.found_matched)
    return [Figure(f"{n:,}", n, detail=f"{matched:,} matched", opens=opens * bool(n)) for n, matched in sides]


def score_cells(score: Score, opens: str) -> Row:
    """Under `COLUMNS`."""
    counts: Row = [Figure(UNDEFINED)] * 2 if score.undefined else matches(score.counts, opens)
    return [*(pooled(score, name, opens) for name in POOLED), *counts]


def without_lone_run(table: Table, runs: int) -> Table:
    """With one run, a column that names it says nothing."""
    if runs > 1:
        return table
    place = table.columns.index("Run")
    rows = [row[:place] + row[place + 1 :] for row in table.rows]
    return replace(table, columns=table.columns[:place] + table.columns[place + 1 :], rows=rows)


def _points(value: float) -> str:
    return f"{100 * value:+.1f}".replace("-", "−")


def _gain(difference: Difference, opens: str) -> Figure:
    f1 = difference.f1
    if f1.value is None:
        return Figure(UNDEFINED)
    detail = "" if f1.low is None or f1.high is None else f"{_points(f1.low)} to {_points(f1.high)}"
    return Figure(_points(f1.value), f1.value, f1.low, f1.high, detail, opens, difference.is_significant)


def _p(value: float | None) -> Figure:
    if value is None:
        return Figure(UNDEFINED, detail="too few documents")
    return Figure("< 0.001" if value < 0.001 else f"{value:.3f}", value)


def difference_blocks(
    name: str, differences: Sequence[Difference], opens: str, where: str = ""
) -> list[Sentence | Table]:
    if not differences:
        return []
    clear = sum(difference.is_significant for difference in differences)
    rows: list[Row] = [
        [one.second, one.first, one.level, _gain(one, opens), _p(one.p), _p(one.corrected_p)] for one in differences
    ]
    note = (
        "The run’s F1 less the other’s, in points. p is from a two-sided paired randomization test that swaps the two "
        "outputs by source document, and is corrected by Holm’s method. The intervals are from paired resamples, and "
        "are widened by Bonferroni’s method so that all hold together with 95% confidence."
    )
    verdict = f"{clear or 'None'} of the {len(differences)} differences in F1 {'are' if clear > 1 else 'is'}"
    if len(differences) == 1:
        verdict = f"The difference in F1 is{' not' * (not clear)}"
    columns = ["Run", "Against", "Level", "Difference", "p", "Corrected p"]
    return [
        Sentence([f"{verdict} beyond chance, at a corrected p of 0.05."]),
        Table(name, f"Differences between the runs{where}", columns, rows, note),
    ]
