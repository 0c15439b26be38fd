from annotate.rendering.analyses.score_tables import COLUMNS, POOLED, POOLED_NOTE, Row, count, pooled, score_cells
from annotate.rendering.blocks import Chart, Sentence, Table
from annotate.rendering.figures import counted
from annotate.rendering.words import rule_name
from evaluation.scoring.ceiling import CEILING_TAG, annotator_tag
from evaluation.scoring.results import Ceiling, Judge


def ceiling_blocks(ceiling: Ceiling, levels: list[str]) -> list[Sentence | Table | Chart]:
    everyone = ceiling.everyone
    level = next((level for level in levels if not everyone.scores[level].undefined), levels[0])
    parts: Row = ["Against the consensus of the others, the annotators reach an F1 of "]
    parts += [pooled(everyone.scores[level], "f1", CEILING_TAG), f" at the level {level}. Against the same references"]
    for name, scores in everyone.runs.items():
        parts += [f", {name} reaches ", pooled(scores[level], "f1", CEILING_TAG)]
    rows: list[Row] = [
        [name, level, *score_cells(scores[level], CEILING_TAG)]
        for level in levels
        for name, scores in ((everyone.name, everyone.scores), *everyone.runs.items())
    ]
    items = counted(ceiling.eligible_items, "item")
    if everyone.items < ceiling.eligible_items:
        items = f"a seeded sample of {everyone.items:,} of the {items}"
    note = (
        f"On {items} with two or more independent answers. Each annotator is left out in turn, and the reference is "
        f"what {rule_name(ceiling.rule)} gave among the rest, without adjudication. An item counts once for each of "
        f"its annotators. {POOLED_NOTE}"
    )

    def own_row(judge: Judge, level: str) -> Row:
        tag = annotator_tag(judge.name)
        figures = (pooled(scores[level], "f1", tag) for scores in judge.runs.values())
        return [
            judge.name,
            level,
            count(judge.items, tag),
            *(pooled(judge.scores[level], n, tag) for n in POOLED),
            *figures,
        ]

    columns = ["Annotator", "Level", "Items", *POOLED.values(), *(f"F1 of {name}" for name in everyone.runs)]
    each = [own_row(judge, level) for level in levels for judge in ceiling.annotators]
    left_out = f"The {ceiling.annotators_left_out:,} with the fewest items are left out." * bool(
        ceiling.annotators_left_out
    )
    return [
        Sentence([*parts, "."]),
        Table("ceiling", "People and runs against the same references", ["", "Level", *COLUMNS], rows, note),
        Table("annotators", "Each annotator against the others", columns, each, left_out, folded=True),
    ]
