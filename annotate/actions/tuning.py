from collections.abc import Mapping, Sequence

from django.db import transaction

from annotate.actions.history import record_event
from annotate.actions.studies import lock_study
from annotate.models import ApprovedBlock, FrozenSettings, Member, Run
from annotate.models.tuning import Decided, signature_of
from corpus.errors import InputError, excerpt
from vocabulary.adjustments import Adjustments


def _described(block: ApprovedBlock) -> str:
    return f"{excerpt(block.words)} as {block.concept}" if block.words else block.concept


@transaction.atomic
def approve_blocks(*, by: Member, blocks: Sequence[tuple[str, str, str]]) -> None:
    """Each is a genre, a concept, and its words or none."""
    study = lock_study(by.study_id)
    for genre, concept, words in blocks:
        block, is_new = study.blocks.get_or_create(genre=genre, concept=concept, words=words)
        if is_new:
            record_event(by=by, deed=f"approved the block of {_described(block)}")


@transaction.atomic
def withdraw_block(*, by: Member, block: ApprovedBlock) -> None:
    block.delete()
    record_event(by=by, deed=f"withdrew the block of {_described(block)}")


@transaction.atomic
def freeze_settings(*, by: Member, chosen: Mapping[Run, Mapping[str, Adjustments]]) -> FrozenSettings:
    """The first time, every other run is frozen as it was run, because its test results come into view too."""
    study = lock_study(by.study_id)
    decided = Decided.of(study)
    runs = dict(decided.latest.runs) if decided.latest else {signature_of(run): {} for run in study.finished_runs}
    for run, by_genre in chosen.items():
        settings = runs.get(signature := signature_of(run), {}) | dict(by_genre)
        runs[signature] = {genre: one for genre, one in settings.items() if one != run.adjustments}
    if decided.latest and runs == decided.latest.runs:
        raise InputError("These settings are frozen already.")
    record_event(
        by=by, deed="changed the frozen settings" if decided.latest else "froze the settings for the test split"
    )
    return study.frozen_settings.create(runs=runs, clusters=decided.clusters)
