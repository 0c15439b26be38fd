"""The forms of the Tuning tab: approving what was proposed, and freezing the settings."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST
from msgspec.structs import replace

from annotate.access import needs_role
from annotate.actions import tuning as actions
from annotate.actions.analyses import standing_of
from annotate.actions.vocabularies import add_cluster
from annotate.models import Member, Role
from annotate.models.material import Choice, setting_of
from annotate.rendering.analyses.tuning import ANALYSIS, settings_in_words
from annotate.rendering.figures import percent
from annotate.views.analyses.choosing import address, choice_in
from annotate.views.pages import number_in, showing_refusals
from corpus.errors import InputError
from evaluation.tuning.results import ProposedBlock, ProposedCluster, TunedRun, Tuning
from evaluation.tuning.trials import best
from vocabulary.adjustments import Adjustments

TAB = "tuning"


class Offer(NamedTuple):
    """The settings that one run may be frozen with, in one genre."""

    field: str
    genre: str
    run: TunedRun
    # Each with its words. The chosen one is first.
    options: list[tuple[Adjustments, str]]


def _offers(result: Tuning) -> Iterator[Offer]:
    for genre in result.genres:
        for run in (run for run in genre.runs if run.ladder):
            scored = {trial.adjustments: f": F1 {percent(trial.f1)} on train" for trial in (*run.sweep, *run.ladder)}
            top = best(run.ladder).adjustments
            settings = [run.chosen, *(rung.adjustments for rung in run.ladder)]
            settings += [replace(top, threshold=trial.adjustments.threshold) for trial in run.sweep]
            options = [
                (one, settings_in_words(one).capitalize() + scored.get(one, "")) for one in dict.fromkeys(settings)
            ]
            yield Offer(f"{genre.tag}-run-{run.number}", genre.name, run, options)


def _blocks(result: Tuning) -> dict[str, tuple[str, ProposedBlock]]:
    """By their tags, and once however many runs propose them."""
    proposed = [(genre.name, block) for genre in result.genres for run in genre.runs for block in run.blocks]
    distinct = {(genre, block.concept, block.words.casefold()): (genre, block) for genre, block in proposed}
    return {block.tag: (genre, block) for genre, block in distinct.values()}


def _clusters(result: Tuning) -> dict[str, ProposedCluster]:
    proposed = (cluster for genre in result.genres for run in genre.runs for cluster in run.clusters)
    return {cluster.tag: cluster for cluster in {frozenset(one.concepts): one for one in proposed}.values()}


def _why_not_freeze(choice: Choice, result: Tuning) -> str:
    if not (older := [f"Run {run.number}" for run in choice.runs if run.item_count < result.first_hidden]):
        return ""
    return (
        f"{' and '.join(older)} {'are' if len(older) > 1 else 'is'} older than every test item, so freezing would show "
        "no test result. Run the recognizer again, and tune the new run."
    )


def context(request: HttpRequest, choice: Choice, result: Tuning | None) -> dict[str, Any]:
    study = choice.release.study
    runs = list(study.finished_runs)
    shown: dict[str, Any] = {
        "approved": study.blocks.order_by("pk"),
        "frozen": study.frozen_settings.order_by("pk").first(),
        "other_runs": [run for run in runs if run not in choice.runs],
        "with_every_run": address("analysis", Choice(choice.release, tuple(reversed(runs))), TAB),
    }
    if result:
        shown |= {"offers": list(_offers(result)), "blocks": _blocks(result), "clusters": _clusters(result)}
        shown["why_not_freeze"] = _why_not_freeze(choice, result)
    return shown


def _choice(request: HttpRequest, me: Member) -> Choice:
    if not (choice := choice_in(request, me.study)):
        raise Http404
    return choice


def _result_seen(request: HttpRequest, choice: Choice) -> Tuning:
    """A form's values mean something only in the result that its page showed."""
    standing = standing_of(TAB, choice, setting_of(choice))
    if not standing.result or not standing.is_fresh or standing.result.pk != number_in(request, "seen"):
        raise InputError("The tuning had changed since this page was shown, so nothing was done. Look again.")
    return ANALYSIS.decode(standing.result.content)


@require_POST
@needs_role(Role.COORDINATOR, reveals_answers=True)
def approve(request: HttpRequest, me: Member) -> HttpResponse:
    choice, ticked = _choice(request, me), request.POST.getlist("proposal")
    with showing_refusals(request):
        result = _result_seen(request, choice)
        if not ticked:
            raise InputError("Tick the blocks and clusters to approve.")
        blocks = [
            (genre, block.concept, block.words) for tag, (genre, block) in _blocks(result).items() if tag in ticked
        ]
        actions.approve_blocks(by=me, blocks=blocks)
        for cluster in (cluster for tag, cluster in _clusters(result).items() if tag in ticked):
            # Two runs may propose clusters that would chain. The rest are still made.
            with showing_refusals(request):
                add_cluster(by=me, ids=cluster.concepts)
    return redirect(address("analysis", choice, TAB))


@require_POST
@needs_role(Role.COORDINATOR, reveals_answers=True)
def withdraw(request: HttpRequest, me: Member) -> HttpResponse:
    choice = _choice(request, me)
    if block := me.study.blocks.filter(pk=number_in(request, "block") or 0).first():
        actions.withdraw_block(by=me, block=block)
    return redirect(address("analysis", choice, TAB))


@require_POST
@needs_role(Role.COORDINATOR, reveals_answers=True)
def freeze(request: HttpRequest, me: Member) -> HttpResponse:
    choice = _choice(request, me)
    with showing_refusals(request):
        result = _result_seen(request, choice)
        if reason := _why_not_freeze(choice, result):
            raise InputError(reason)
        chosen: dict[int | None, dict[str, Adjustments]] = {run.number: {} for run in choice.runs}
        for offer in _offers(result):
            if (place := number_in(request, offer.field)) is None or place >= len(offer.options):
                raise InputError(f"Choose the settings of {offer.run.name}.")
            chosen[offer.run.number][offer.genre] = offer.options[place][0]
        actions.freeze_settings(by=me, chosen={run: chosen[run.number] for run in choice.runs})
        messages.success(request, "The settings are frozen, and the test results are now shown.")
    return redirect(address("analysis", choice, TAB))
