"""The items behind a held-out figure of tuning, as the chosen settings leave them."""

from collections.abc import Sequence

from msgspec.structs import replace

from annotate.models.analyses import tag_key
from annotate.models.material import Choice, material_of
from corpus.documents import Mention
from evaluation.material import Setting, StudyItem
from evaluation.tuning.analysis import genre_of
from evaluation.tuning.results import Tuning
from evaluation.tuning.tuner import unadjusted
from vocabulary.adjustments import Adjuster

# By an item's position and a run's number.
HeldBack = dict[tuple[int, int], list[Mention]]


def is_held_out(result: Tuning, key: str) -> bool:
    held_out = [*result.all_genres, *(one for genre in result.genres for one in genre.held_out)]
    return any(tag_key(one.tag) == key for one in held_out)


def tuned(
    items: Sequence[StudyItem], result: Tuning, choice: Choice, setting: Setting
) -> tuple[list[StudyItem], HeldBack]:
    vocabularies = material_of(choice, setting).run_vocabularies
    runs = {genre.name: genre.runs for genre in result.genres}
    adjusted: list[StudyItem] = []
    held_back: HeldBack = {}
    for item in items:
        outputs = dict(item.outputs)
        for run in runs.get(genre_of(item), ()):
            if output := outputs.get(run.number):
                adjuster, found = Adjuster(run.chosen, vocabularies[run.number]), unadjusted(output)
                outputs[run.number] = replace(output, mentions=adjuster.passing(found))
                held_back[item.position, run.number] = [one for one in found if not adjuster.passing([one])]
        adjusted.append(replace(item, outputs=outputs))
    return adjusted, held_back
