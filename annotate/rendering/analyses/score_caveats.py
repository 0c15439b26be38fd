"""What a reader must know before trusting a score."""

from collections.abc import Iterator

from annotate.rendering.analyses.score_tables import POOLED_NOTE, Row, fraction, pooled, ratio, without_lone_run
from annotate.rendering.blocks import Figure, Section, Sentence, Table
from annotate.rendering.figures import UNDEFINED, counted
from evaluation.intervals import Estimate
from evaluation.scores import Score, Tally
from evaluation.scoring.analysis import SCORED_TAG
from evaluation.scoring.books import run_tag
from evaluation.scoring.results import RunScores, Scoring


def hidden_test(items: int) -> Sentence:
    words = f"The results on {counted(items, 'test item')} stay hidden until the settings are frozen, under Tuning."
    return Sentence([words], "warning")


def post_hoc(name: str, reason: str) -> Sentence:
    return Sentence(
        [f"The test results of {name} are post hoc: {reason} after test results had been shown."], "warning"
    )


def as_run(name: str) -> Sentence:
    words = (
        f"These figures are of {name} as it was run, and not with its frozen settings. The test results to report are "
        "under Tuning, in “The chosen settings on test”."
    )
    return Sentence([words], "warning")


def pooling(result: Scoring) -> list[Sentence]:
    parts = result.by["split"].parts if "split" in result.by else []
    if len(parts) < 2:
        return []
    splits = ", ".join(f"{part.items:,} {part.name or 'without a split'}" for part in parts)
    words = f"These figures pool the items of several splits ({splits}), so they are not held-out results."
    return [Sentence([f"{words} “By split” gives each split’s scores, and Tuning the held-out ones."], "warning")]


def caveats(result: Scoring) -> Iterator[Sentence]:
    yield from pooling(result)
    if result.hidden_items:
        yield hidden_test(result.hidden_items)
    for name, reason in result.unscored_runs.items():
        yield Sentence([f"{name} {reason}, and has no scores."], "warning")
    has_test = "split" in result.by and any(part.name == "test" for part in result.by["split"].parts)
    for run in result.systems:
        yield from (Sentence(parts, "warning") for parts in _of_run(run, len(result.systems) > 1))
        if run.is_frozen_otherwise:
            yield as_run(run.name)
        if run.post_hoc and has_test:
            yield post_hoc(run.name, run.post_hoc)


def _of_run(run: RunScores, is_compared: bool) -> Iterator[Row]:
    def items(number: int, what: str) -> Figure:
        return Figure(counted(number, "item"), number, opens=run_tag(run.number, what))

    left_out = "No run is scored on" if is_compared else "It is not scored on"
    for number, what, words in ((run.failed_items, "failed", "failed on"), (run.later_items, "later", "is older than")):
        if number:
            yield [f"{run.name} {words} ", items(number, what), f". {left_out} {'those' if number > 1 else 'that'}."]
    if run.training and run.training.same_text:
        trained = items(run.training.same_text, "same-text")
        yield [f"{run.name} was trained on the text of ", trained, " scored here, so its scores are optimistic."]
    if run.training and run.training.same_id:
        shared = items(run.training.same_id, "same-id")
        yield [
            f"{run.name} was trained on documents with the id of ",
            shared,
            " scored here, though not the same text.",
        ]


def training_section(result: Scoring) -> Section:
    rows: list[Row] = []
    for level in result.levels:
        for run in result.systems:
            if not run.training or run.scores[level].undefined:
                continue
            training, untrained = run.training, run_tag(run.number, "untrained")
            none_left = Score(undefined="It was trained on every item.")
            others = training.other_items.get(
                level, none_left if training.same_text or training.same_id else run.scores[level]
            )
            unseen, tag = training.unseen_counts.get(level, Tally()), run_tag(run.number, f"{level}-unseen")
            recall: Row = [
                ratio(training.unseen_recall.get(level, Estimate()), tag),
                fraction(unseen.gold_matched, unseen.gold, tag),
            ]
            if not training.unseen_counts:
                recall = [Figure(UNDEFINED, detail="no mention from its training is known"), Figure(UNDEFINED)]
            every = (pooled(run.scores[level], name, SCORED_TAG) for name in ("f1", "recall"))
            rows.append(
                [level.capitalize(), run.name, next(every), pooled(others, "f1", untrained), next(every), *recall]
            )
    columns = ["Level", "Run", "F1", "F1 on untrained items", "Recall", "Recall of unseen mentions", "Unseen, matched"]
    note = (
        "An item is untrained if neither its text nor its id was in the model’s training. A gold mention is unseen if "
        f"its words, in any case or number, were never marked there. {POOLED_NOTE}"
    )
    table = Table("training", "Scores apart from what the model had seen", columns, rows, note)
    return Section("Seen in training", [without_lone_run(table, len(result.systems))] if rows else [])
