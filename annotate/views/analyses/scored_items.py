"""What the items behind a score also show: how each concept was judged, and the charts by item."""

from collections.abc import Sequence

from annotate.models.material import Choice, material_of
from annotate.rendering.analyses.score_charts import item_charts
from annotate.rendering.blocks import Section
from evaluation.material import Setting, StudyItem
from evaluation.scores import ItemScore, score_item
from evaluation.scoring.analysis import all_answers
from evaluation.scoring.results import ScoredItem

# By an item's position and a run's number.
Verdicts = dict[tuple[int, int], ItemScore]


def judged(items: Sequence[StudyItem], choice: Choice, setting: Setting) -> tuple[Verdicts, Section]:
    vocabularies = material_of(choice, setting).run_vocabularies
    verdicts: Verdicts = {}
    section = Section("The items of this page", [])
    # A span study is judged by spans and ids, which the plain list shows.
    for run in setting.runs if setting.task == "list" else ():
        scored = []
        for item in items:
            if (output := item.outputs.get(run.number)) and not output.failure:
                score = score_item(
                    item.gold, output.mentions, all_answers(item), vocabularies[run.number], ("exact", "partial")
                )
                verdicts[item.position, run.number] = score
                scored.append(ScoredItem(item.position, score.tallies["exact"], score.tallies["partial"]))
        if len(scored) > 1:
            section.blocks.extend(item_charts(run.number, run.name, scored))
    return verdicts, section
