from annotate.rendering.analyses.analysis import Analysis
from annotate.rendering.analyses.score_caveats import as_run, post_hoc
from annotate.rendering.blocks import Chart, Figure, Section, Sentence, Series, Table
from annotate.rendering.figures import counted, percent
from corpus.errors import excerpt
from evaluation.failures.analysis import Failures, Group, RunFailures, measure, tag_of, tag_of_group
from evaluation.failures.causes import OF_FALSE_POSITIVES, OF_MISSES, Cause
from evaluation.phrase_matching import Match

_GROUPS_SHOWN = 25
_MATCHES = {Match.EXACT: "Exact", Match.PARTIAL: "Partial", Match.NONE: "Missed"}
_UNIT = (
    "A concept counts once in each item, as in the exact and partial scores. Unlike at the concept level, gold "
    "without an id in the vocabulary counts by its words."
)
_NO_PARENTS = " The run has no vocabulary with parents, so none could be too general or too specific."

_Block = Sentence | Table | Chart


def sections(result: Failures) -> list[Section]:
    notes: list[_Block] = [post_hoc(name, reason) for name, reason in result.post_hoc.items()]
    if result.hidden_items:
        hidden = counted(result.hidden_items, "test item")
        notes.append(Sentence([f"This leaves out {hidden}, whose results are hidden until the settings are frozen."]))
    return [
        section
        for run in result.runs
        for section in (
            Section(f"Misses of {run.name}", _misses(run) + notes),
            Section(f"False positives of {run.name}", _false_positives(run)),
        )
    ]


def _count(run: RunFailures, count: int, out_of: int, *tag: object) -> Figure:
    share = percent(count / out_of) if out_of and count else ""
    return Figure(f"{count:,}", count, detail=share, opens=tag_of(run.number, *tag) if count else "")


def _chart(run: RunFailures, name: str, caption: str, counts: dict[Cause, int]) -> list[_Block]:
    total = sum(counts.values())
    shown = {cause: count for cause, count in counts.items() if count}
    points = [
        Figure(percent(count / total), count / total, detail=f"{count:,} of {total:,}", opens=tag_of(run.number, cause))
        for cause, count in shown.items()
    ]
    names = [cause.capitalize() for cause in shown]
    return [Chart(f"{name}-{run.number}", caption, "bars", names, [Series("Share", points)])] if total else []


def _misses(run: RunFailures) -> list[_Block]:
    gold = sum(run.matches.values())
    exact, partial, missed = (_count(run, run.matches.get(match, 0), 0, match) for match in _MATCHES)
    among = f"{counted(gold, 'gold concept')} in {counted(run.items, 'item')}"
    of_gold = f"At the exact and partial levels, of the {among}, it matched "
    blocks: list[_Block] = [
        Sentence([of_gold, exact, " exactly and ", partial, " partly, and missed ", missed, "."], "lead")
    ]
    blocks += [as_run(run.name)] * run.is_frozen_otherwise
    causes = {cause: run.partial_causes.get(cause, 0) + run.missed_causes.get(cause, 0) for cause in OF_MISSES}
    failures = sum(causes.values())
    blocks += _chart(run, "miss-chart", "Why gold concepts were missed, or only partly matched", causes)
    if run.items_without_trace and failures:
        lacking = f"The run has no trace for {counted(run.items_without_trace, 'item')}, so some causes are unknown."
        blocks.append(Sentence([lacking], "help"))
    if run.has_vocabulary and gold:
        blocks.append(_by_vocabulary(run))
    if failures:
        rows: list[list[str | Figure]] = [
            [
                cause.capitalize(),
                _count(run, run.partial_causes.get(cause, 0), 0, cause, Match.PARTIAL),
                _count(run, run.missed_causes.get(cause, 0), 0, cause, Match.NONE),
                _count(run, count, failures, cause),
            ]
            for cause, count in causes.items()
        ]
        resorted = f" A person re-sorted {run.resorted:,} of the run’s failures." * bool(run.resorted)
        columns = ["Cause", "Partial", "Missed", "Both"]
        blocks.append(Table(f"misses-{run.number}", "Partial matches and misses", columns, rows, _UNIT + resorted))
        blocks.append(_groups(run, "frequent-misses", "The most frequent", run.misses))
    return blocks


def _by_vocabulary(run: RunFailures) -> Table:
    rows: list[list[str | Figure]] = []
    for match, name in _MATCHES.items():
        total, known = run.matches.get(match, 0), run.in_vocabulary.get(match, 0)
        inside, outside = _count(run, known, total, match, True), _count(run, total - known, total, match, False)
        rows.append([name, inside, outside, _count(run, total, 0, match)])
    columns = ["Match", "In the vocabulary", "Not in it", "Both"]
    note = "A gold concept is in the run’s vocabulary if its id is, or, without an id, if its words are a name there."
    return Table(f"vocabulary-{run.number}", "Matches, and being in the vocabulary", columns, rows, note)


def _false_positives(run: RunFailures) -> list[_Block]:
    causes = {cause: run.false_positive_causes.get(cause, 0) for cause in OF_FALSE_POSITIVES}
    causes, total = dict(sorted(causes.items(), key=lambda pair: -pair[1])), sum(causes.values())
    found = f"At the exact level, of the {counted(run.found, 'concept')} that it found, "
    lead: list[str | Figure] = [found, _count(run, total, 0, "false positive"), " had no exact match in the gold."]
    if misplaced := run.right_but_for_boundaries:
        figure = _count(run, misplaced, 0, "boundaries alone")
        lead += [" Besides those, ", figure, " of its marks had the right concept and other boundaries."]
    blocks: list[_Block] = [Sentence(lead, "lead")]
    if total:
        rows: list[list[str | Figure]] = [[c.capitalize(), _count(run, n, total, c)] for c, n in causes.items()]
        note = _UNIT + _NO_PARENTS * (not run.has_hierarchy)
        blocks += _chart(run, "false-positive-chart", "What kind the false positives are", causes)
        blocks.append(Table(f"false-positives-{run.number}", "False positives", ["Kind", "Concepts"], rows, note))
        blocks.append(_groups(run, "frequent-false-positives", "The most frequent", run.false_positives))
    return blocks


def _groups(run: RunFailures, name: str, caption: str, groups: list[Group]) -> Table:
    rows: list[list[str | Figure]] = [
        [
            excerpt(group.words),
            Figure(f"{group.count:,}", group.count, opens=tag_of_group(run.number, group)),
            f"{group.concept_name} {group.failure.concept}".strip(),
            group.cause.capitalize() + " (re-sorted)" * (group.cause is not group.failure.cause),
            group.evidence,
        ]
        for group in groups[:_GROUPS_SHOWN]
    ]
    return Table(f"{name}-{run.number}", caption, ["Words", "Times", "Concept", "Kind", "In the first of them"], rows)


ANALYSIS = Analysis(
    "Failures",
    Failures,
    measure,
    sections,
    reads=("runs", "resortings"),
    needs_runs=True,
    needs_traces=True,
)
