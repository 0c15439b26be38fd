from collections.abc import Iterator, Sequence

from annotate.rendering.analyses.analysis import Analysis
from annotate.rendering.analyses.score_caveats import hidden_test, post_hoc
from annotate.rendering.analyses.score_tables import (
    COLUMNS,
    POOLED,
    POOLED_NOTE,
    Row,
    count,
    difference_blocks,
    matches,
    score_cells,
)
from annotate.rendering.blocks import Chart, Figure, Section, Sentence, Series, Table
from annotate.rendering.figures import counted, percent
from evaluation.splits import TEST
from evaluation.tuning.analysis import measure
from evaluation.tuning.results import HeldOut, Trial, TunedGenre, TunedRun, Tuning
from evaluation.tuning.trials import best
from vocabulary.adjustments import Adjustments

_Block = Sentence | Table | Chart
_OPTIMISTIC = (
    "These items have no splits, so the settings are chosen and scored on the same items, and the figures are "
    "optimistic. To report a tuned score, keep some items back as a test split. Splits are chosen when texts are "
    "imported: by a column named split, or under “Sample or split”."
)


def settings_in_words(settings: Adjustments) -> str:
    blocks = len(settings.blocked) + len(settings.blocked_pairs)
    dropped = [code.removeprefix("-") for code in settings.types if code.startswith("-")]
    kept = len(settings.types) - len(dropped)
    words = [f"threshold {settings.threshold:g}" * bool(settings.threshold), counted(blocks, "block") * bool(blocks)]
    words += [counted(kept, "type") * bool(kept), f"without {', '.join(dropped)}" * bool(dropped)]
    return ", ".join(filter(None, words)) or "no adjustments"


def sections(result: Tuning) -> list[Section]:
    opening: list[_Block] = []
    if not result.genres:
        opening.append(Sentence(["No item that may be tuned on has an answer from every chosen run."], "help"))
    elif not result.has_splits:
        opening.append(Sentence([_OPTIMISTIC], "warning"))
    if result.hidden_items:
        opening.append(hidden_test(result.hidden_items))
    if result.genres_left_out:
        opening.append(Sentence([f"Only the {len(result.genres)} largest genres are tuned."], "warning"))
    every = [Section("Tuning", opening)]
    for one in reversed(result.all_genres):
        of, runs = " (the genres together)", result.genres[0].runs
        every.append(
            Section(f"The chosen settings on {one.split}{of}", list(_held_out(runs, one, of, "each genre’s own")))
        )
    for genre in result.genres:
        of = f" ({genre.name or 'no genre'})" if genre.name or len(result.genres) > 1 else ""
        every += [
            Section(f"The chosen settings on {one.split}{of}", list(_held_out(genre.runs, one, of)))
            for one in reversed(genre.held_out)
        ]
        if not genre.tuning_items:
            words = "There are no train items, so nothing is tuned, and each run keeps its own settings."
            every.append(Section(f"Train{of}", [Sentence([words], "help")]))
        every += [
            Section(f"{run.name}{of}", list(_tuned(genre, run, result.has_splits))) for run in genre.runs if run.ladder
        ]
    return [section for section in every if section.blocks]


def _held_out(runs: list[TunedRun], held_out: HeldOut, of: str, settings: str = "") -> Iterator[_Block]:
    if held_out.split == TEST:
        yield from (post_hoc(run.name, run.post_hoc) for run in runs if run.post_hoc)
    yield from _trained_on(held_out.trained_on, held_out.split)
    rows: list[Row] = [
        [
            run.name,
            (settings or settings_in_words(run.chosen)) + " (frozen)" * run.is_frozen,
            level,
            *score_cells(held_out.runs[run.name][level], held_out.tag),
        ]
        for level in held_out.runs[runs[0].name]
        for run in runs
    ]
    caption = f"Scores on {counted(held_out.items, f'{held_out.split} item')}{of}"
    yield Table(held_out.tag, caption, ["Run", "Settings", "Level", *COLUMNS], rows, POOLED_NOTE)
    yield from difference_blocks(
        f"{held_out.tag}-differences", held_out.differences, held_out.tag, f" on {held_out.split}{of}"
    )


def _trained_on(counts: dict[str, int], which: str) -> Iterator[Sentence]:
    for name, items in counts.items():
        yield Sentence(
            [f"{name} was trained on {items:,} of these {which} items, so its scores are optimistic."], "warning"
        )


def _tuned(genre: TunedGenre, run: TunedRun, has_splits: bool) -> Iterator[_Block]:
    name, raw, top = f"{genre.tag}-run-{run.number}", run.ladder[0], best(run.ladder)
    items = Figure(
        counted(genre.tuning_items, "train item" if has_splits else "item"), genre.tuning_items, opens=genre.tag
    )
    first, last = (Figure(percent(trial.f1), trial.f1, opens=genre.tag) for trial in (raw, top))
    gain: Row = (
        [", and no adjustment raises it."]
        if top is raw
        else [" raw, and ", last, f" with {settings_in_words(top.adjustments)}."]
    )
    yield Sentence(["On ", items, f", its F1 at the level {run.level} is ", first, *gain], "lead")
    yield from _trained_on({key: n for key, n in genre.trained_on.items() if key == run.name}, "tuning")
    if run.sweep:
        series = [
            Series(title, [_ratio(trial, key, genre.tag) for trial in run.sweep]) for key, title in POOLED.items()
        ]
        yield Chart(
            f"{name}-curve", f"{run.name}: scores by threshold", "curves", [trial.name for trial in run.sweep], series
        )
        yield Sentence([_ties([trial.name for trial in run.sweep if trial.is_best])])
        yield _trials(
            f"{name}-sweep", f"{run.name}: the threshold sweep", "Threshold", run.sweep, genre.tag, folded=True
        )
    else:
        yield Sentence(["No threshold changes its scores."], "help")
    yield _trials(f"{name}-ladder", f"{run.name}: the ladder of adjustments", "Settings", run.ladder, genre.tag)
    if len(run.frequent_types) > 1:
        yield _trials(
            f"{name}-types", "By the number of types kept", "Types", run.frequent_types, genre.tag, folded=True
        )
    yield from _proposals(name, run)


def _ties(thresholds: list[str]) -> str:
    if len(thresholds) == 1:
        return f"The best threshold is {thresholds[0]}."
    return f"The thresholds {', '.join(thresholds[:-1])} and {thresholds[-1]} tie for the best F1. The lowest is taken."


def _ratio(trial: Trial, key: str, tag: str, detail: str = "") -> Figure:
    value = getattr(trial, key)
    return Figure(percent(value), value, detail=detail, opens=tag, stressed=key == "f1" and trial.is_best)


def _trials(name: str, caption: str, heading: str, trials: Sequence[Trial], tag: str, *, folded: bool = False) -> Table:
    def cells(trial: Trial) -> Iterator[Figure]:
        verdict = "best" if trial is best(trials) else "tied" * trial.is_best
        return (_ratio(trial, key, tag, verdict * (key == "f1")) for key in POOLED)

    rows: list[Row] = [[trial.name, *cells(trial), *matches(trial.counts, tag)] for trial in trials]
    note = "Pooled over the tuning items. Settings filter the output, and never the gold."
    return Table(name, caption, [heading, *COLUMNS], rows, note, folded)


def _proposals(name: str, run: TunedRun) -> Iterator[Table]:
    if run.blocks:
        rows: list[Row] = [
            [
                block.words or "(any words)",
                f"{block.concept} {block.name}",
                count(block.wrong, block.tag),
                count(block.right, f"{block.tag}-right"),
            ]
            for block in run.blocks
        ]
        note = "Counted in items. Each is so often wrong that a block would raise F1. None counts until it is approved."
        yield Table(f"{name}-blocks", "Proposed blocks", ["Words", "Concept", "Wrong in", "Right in"], rows, note, True)
    if run.clusters:
        rows = [
            [
                one.shared_name,
                *(f"{key} {title}" for title, key in zip(one.names, one.concepts, strict=True)),
                count(one.items, one.tag),
            ]
            for one in run.clusters
        ]
        note = "The two share a name, and one was found where the other was missed. None counts until it is approved."
        yield Table(
            f"{name}-clusters", "Proposed clusters", ["Shared name", "In the gold", "Found", "Items"], rows, note, True
        )


ANALYSIS = Analysis("Tuning", Tuning, measure, sections, reads=("task", "runs", "blocks"), needs_runs=True)
