from annotate.rendering.analyses.score_tables import COLUMNS, POOLED, POOLED_NOTE, Row, count, pooled, score_cells
from annotate.rendering.blocks import Chart, Sentence, Table
from annotate.rendering.figures import counted
from annotate.rendering.words import rule_name
from evaluation.scoring.ceiling import CEILING_TAG, annotator_tag
from evaluation.scoring.results import Ceiling, Judge


def ceiling_blocks(ceiling: Ceiling, levels: list[str]) -> list[Sentence | Table | Chart]:
    everyone = ceiling.everyone
    level = next((level for level in levels if not everyone.scores[level].undefined), None)
    if level is None:
        why = f"The annotators’ answers give nothing to compare at the level {' or '.join(levels)}"
        return [Sentence([f"{why}, so there is no ceiling. Agreement compares what they did give."], "help")]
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
        f"{_references(ceiling)}. Nothing is adjudicated. An item counts once for each of its annotators. {POOLED_NOTE}"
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
        _lead(everyone, level),
        *_strictness(ceiling),
        Table("ceiling", "People and runs against the same references", ["", "Level", *COLUMNS], rows, note),
        Table("annotators", "Each annotator against the others", columns, each, left_out, folded=True),
    ]


def _lead(everyone: Judge, level: str) -> Sentence:
    parts: Row = ["Against the consensus of the others, the annotators reach an F1 of "]
    parts += [pooled(everyone.scores[level], "f1", CEILING_TAG), f" at the level {level}"]
    scored = {name: scores[level] for name, scores in everyone.runs.items() if not scores[level].undefined}
    parts += [". Against the same references"] * bool(scored)
    for name, score in scored.items():
        parts += [f", {name} reaches ", pooled(score, "f1", CEILING_TAG)]
    return Sentence([*parts, "."])


def _references(ceiling: Ceiling) -> str:
    lone, strict = ceiling.items_with_one_other, ceiling.items_needing_all
    kinds = {
        "the other’s answer": lone,
        "only what all the others gave": strict,
        f"what {rule_name(ceiling.rule)} gave among the rest": ceiling.everyone.items - lone - strict,
    }
    used = {kind: items for kind, items in kinds.items() if items}
    return ", or ".join(kind + f" ({counted(items, 'item')})" * (len(used) > 1) for kind, items in used.items())


def _strictness(ceiling: Ceiling) -> list[Sentence]:
    if not ceiling.items_needing_all:
        return []
    warning = (
        f"On {counted(ceiling.items_needing_all, 'item')}, a concept is in the reference only if all the others gave it"
        f"{', because one vote of two does not pass' * (ceiling.rule in ('half', 'majority'))}. What an annotator "
        "shares with only some of them counts as an error, so this figure can fall below pairwise agreement, and a "
        "recognizer that finds little can look as good as a person. Report the agreement beside it."
    )
    return [Sentence([warning], "warning")]
