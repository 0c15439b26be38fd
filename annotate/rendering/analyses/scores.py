from collections.abc import Iterator

from annotate.rendering.analyses.analysis import Analysis
from annotate.rendering.analyses.score_caveats import caveats, pooling, training_section
from annotate.rendering.analyses.score_ceiling import ceiling_blocks
from annotate.rendering.analyses.score_charts import item_charts, means_chart, pooled_chart
from annotate.rendering.analyses.score_tables import (
    COLUMNS,
    POOLED,
    POOLED_NOTE,
    Row,
    count,
    difference_blocks,
    fraction,
    pooled,
    ratio,
    score_cells,
    without_lone_run,
)
from annotate.rendering.blocks import Chart, Figure, Section, Sentence, Table
from annotate.rendering.figures import counted
from annotate.rendering.words import RATIO_NAMES
from evaluation.intervals import Estimate
from evaluation.scores import LEVELS
from evaluation.scoring.analysis import MOST_RUNS_PAIRED, SCORED_TAG, measure, part_tag
from evaluation.scoring.books import run_tag
from evaluation.scoring.results import Breakdown, RunScores, Scoring

_Block = Sentence | Table | Chart
_LEVELS_NOTE = (
    "A mention matches by its exact spans, a label or attributes by those too, an overlap by any shared character, and "
    "a concept by its id anywhere in the item, which leaves out gold without an id. Exact is the same concept or "
    "phrase, one to one. Partial is exact, or a name that is an unbroken run of the gold phrase’s words. "
    "Weak precision also counts what any annotator gave."
)
_TYPES_NOTE = "A concept counts under each of its types. Gold that is not in the vocabulary has none."
_DETAILS = {"split": "split", "group": "group", "genre": "genre", "type": "semantic type"}


def sections(result: Scoring) -> list[Section]:
    if not result.items:
        return [Section("Scores", [*caveats(result), Sentence(["No item can be scored."], "help")])]
    runs, is_listed = result.systems, result.levels[0] == "exact"
    blocks: list[_Block] = [*(_lead(run, result.levels[0]) for run in runs), *caveats(result)]
    blocks.append(means_chart(runs[0]) if is_listed and len(runs) == 1 else pooled_chart(runs, result.levels))
    means = _means(result)
    blocks += [means, _pooled(result)] if is_listed else [_pooled(result), means]
    blocks += _undefined(result)
    if result.clusters:
        blocks.append(_clusters(result))
    comparing: list[_Block] = [*difference_blocks("differences", result.differences, SCORED_TAG)]
    if comparing:
        comparing[1:1] = pooling(result)
    if len(runs) > MOST_RUNS_PAIRED:
        comparing.append(Sentence([f"Of more than {MOST_RUNS_PAIRED} runs, each is compared with the first."], "help"))
    every = [
        Section("Scores", blocks),
        Section("The runs compared", comparing),
        training_section(result),
        Section("Breakdowns", [_breakdown(detail, parts, result) for detail, parts in result.by.items()]),
        Section("The human ceiling", ceiling_blocks(result.ceiling, result.levels) if result.ceiling else []),
        Section("By item", list(_by_item(result)) if is_listed else []),
    ]
    return [section for section in every if section.blocks]


def _lead(run: RunScores, level: str) -> Sentence:
    if run.scores[level].undefined:
        level = "exact"
    loosest = "partial" if level == "exact" else level
    strict, loose = run.scores[level].counts, run.scores[loosest].counts

    def tag(what: str) -> str:
        return run_tag(run.number, what)

    unit, spurious = "gold mention" if level == "mention" else "gold concept", loose.found - loose.found_matched
    matched: Row = [count(strict.gold_matched, tag(f"{level}-matched"), "{} exactly" if level == "exact" else "{}")]
    if level == "exact":
        matched += [" and ", count(loose.gold_matched - strict.gold_matched, tag("partly"), "{} partly"), ","]
    opening = "Of" if level == "exact" else f"At the {level} level, of"
    parts: Row = [f"{opening} the {counted(strict.gold, unit)}, {run.name} matched ", *matched, " and "]
    parts += [count(loose.gold - loose.gold_matched, tag(f"{loosest}-missed"), "missed {}")]
    parts += [f". Of the {strict.found:,} that it found, "]
    parts += [
        count(spurious, tag(f"{loosest}-spurious"), f"{{}} match{'es' * (spurious == 1)} nothing in the gold"),
        ".",
    ]
    return Sentence(parts, "lead")


def _levels(result: Scoring) -> list[str]:
    """Of a list, only the phrases that the vocabulary has get ids, so a recall of concepts would mislead."""
    is_listed = result.levels[0] == "exact"
    return [level for level in dict.fromkeys([*result.levels, *LEVELS]) if not (is_listed and level == "concept")]


def _defined(result: Scoring) -> Iterator[tuple[str, RunScores]]:
    return ((level, run) for level in _levels(result) for run in result.systems if not run.scores[level].undefined)


def _pooled(result: Scoring) -> Table:
    has_answers = any(run.scores["exact"].weak_precision is not None for run in result.systems)
    rows: list[Row] = []
    for level, run in _defined(result):
        score = run.scores[level]
        counts = score.counts
        errors = {"missed": counts.gold - counts.gold_matched, "spurious": counts.found - counts.found_matched}
        cells = [pooled(score, name, SCORED_TAG) for name in (*POOLED, *["weak_precision"] * has_answers)]
        cells += [count(counts.gold, SCORED_TAG), count(counts.found, SCORED_TAG)]
        cells += [count(number, run_tag(run.number, f"{level}-{what}")) for what, number in errors.items()]
        rows.append([level.capitalize(), run.name, *cells])
    columns = [
        "Level",
        "Run",
        *POOLED.values(),
        *["Weak precision"] * has_answers,
        "Gold",
        "Found",
        "Missed",
        "Spurious",
    ]
    caption = f"Pooled scores on {counted(result.items, 'item')}"
    note = f"{POOLED_NOTE} {_LEVELS_NOTE}"
    return without_lone_run(Table("scores", caption, columns, rows, note), len(result.systems))


def _means(result: Scoring) -> Table:
    is_listed = result.levels[0] == "exact"
    rows: list[Row] = []
    for measure_name, title in RATIO_NAMES.items():
        for level, run in _defined(result):
            score = run.scores[level]
            mean, counts = score.mean.get(measure_name, Estimate()), score.counts
            matched = {"recall": counts.gold_matched, "precision": counts.found_matched}.get(
                measure_name, counts.found_weakly_matched
            )
            if matched is not None and (level in result.levels or not is_listed):
                out_of = counts.gold if measure_name == "recall" else counts.found
                cells = ratio(mean, SCORED_TAG, stressed=True), count(mean.n, SCORED_TAG)
                together = pooled(score, measure_name, SCORED_TAG), fraction(matched, out_of, SCORED_TAG)
                rows.append([f"{title}, {level}", run.name, *cells, *together])
    note = (
        "Each mean has a 95% t interval, unless all its items score alike. Mean recall leaves out items with no gold, "
        "and mean precision those where nothing was found. A dash means too few items or concepts to give the figure."
    )
    table = Table(
        "means", "Means over items", ["Measure", "Run", "Mean", "Items", "Pooled", "Matched"], rows, note, not is_listed
    )
    return without_lone_run(table, len(result.systems))


def _undefined(result: Scoring) -> list[Sentence]:
    runs, levels = result.systems, _levels(result)
    reasons: dict[str, dict[str, None]] = {}
    for run in runs:
        for level, score in run.scores.items():
            if score.undefined and level in levels:
                whose = run.name if len(runs) > 1 else "The run"
                reasons.setdefault(score.undefined.replace("The system", whose), {})[level] = None
    said = [f"{', '.join(which).capitalize()}: undefined. {reason}" for reason, which in reasons.items()]
    return [Sentence([" ".join(said)], "help")] if said else []


def _clusters(result: Scoring) -> Table:
    rows: list[Row] = [
        [level.capitalize(), run.name, how, *score_cells(scores[level], SCORED_TAG)]
        for level, run in _defined(result)
        if level in run.without_clusters and (level in result.levels or level == "concept")
        for how, scores in (("With", run.scores), ("Without", run.without_clusters))
    ]
    caption = f"With and without the {counted(result.clusters, 'cluster')}"
    note = "Any member matches a cluster, once. Every other table is with the clusters."
    return without_lone_run(
        Table("clusters", caption, ["Level", "Run", "Clusters", *COLUMNS], rows, note), len(result.systems)
    )


def _breakdown(detail: str, breakdown: Breakdown, result: Scoring) -> Table:
    noun = _DETAILS[detail]
    rows: list[Row] = [
        [part.name or f"No {noun}", level, run, count(part.items, tag), *score_cells(scores[level], tag)]
        for place, part in enumerate(breakdown.parts)
        for tag in [part_tag(detail, place)]
        for level in result.levels
        for run, scores in part.runs.items()
        if level in scores
    ]
    notes = [POOLED_NOTE, _TYPES_NOTE * (detail == "type")]
    notes.append(
        f"The {counted(breakdown.left_out, 'smallest is', 'smallest are')} left out." * bool(breakdown.left_out)
    )
    columns = [noun.capitalize(), "Level", "Run", "Items", *COLUMNS]
    table = Table(f"by-{detail}", f"By {noun}", columns, rows, " ".join(filter(None, notes)), len(rows) > 12)
    return without_lone_run(table, len(result.systems))


def _by_item(result: Scoring) -> Iterator[_Block]:
    for run in result.systems:
        if len(result.systems) > 1:
            yield means_chart(run)
        yield from item_charts(run.number, run.name, run.first_items)
    shown = len(result.systems[0].first_items)
    first = f"The charts show the first {shown} of " if shown < result.items else "The charts show all "
    yield Sentence([first, Figure(counted(result.items, "scored item"), result.items, opens=SCORED_TAG), "."], "help")


ANALYSIS = Analysis("Scores", Scoring, measure, sections, reads=("task", "rule", "runs"), needs_runs=True)
