from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import msgspec
from django.db import transaction
from django.db.models import F, Manager, Max, Q
from django.utils import timezone

from annotate.actions.history import record_event
from annotate.models import Answer, Attribute, Member, Question, Study, User
from annotate.rendering.words import rule_name
from corpus.errors import InputError, excerpt
from evaluation.consensus import rule_named

DEFAULT_INSTRUCTIONS = (
    "List every biomedical concept in each title, one concept on each line. A concept may be a single word or a "
    "phrase.\n\nYour wording does not have to match the title. For “Breast and ovarian cancer” you could list "
    "“breast cancer” and “ovarian cancer”."
)
DEFAULT_SPAN_INSTRUCTIONS = (
    "Mark every mention of a concept, and link it to the vocabulary.\n\n"
    "- Take the longest phrase that names one concept.\n"
    "- For “breast and ovarian cancer”, mark “ovarian cancer”, and “breast” with “cancer” as a second piece."
)
DEFAULT_QUESTIONS = [
    Question("Clinical background", ["Physician", "Nurse", "Pharmacist", "Other clinician", "Not a clinician"], True),
    Question("Specialty"),
]


def lock_study(study_id: int) -> Study:
    """Within a transaction, wait for other changes to the study, and read it afresh."""
    return Study.objects.select_for_update(no_key=True).get(pk=study_id)


def next_number(rows: Manager[Any], field: str = "number") -> int:
    """Call this while holding the study's lock."""
    return int(rows.aggregate(last=Max(field, default=0))["last"]) + 1


@dataclass(frozen=True)
class Settings:
    name: str
    instructions: str
    consent: str = ""
    questions: Sequence[Question] = ()
    allows_nothing: bool = False
    task: str = Study.Task.LIST
    labels: Sequence[str] = ()
    attributes: Sequence[Attribute] = ()
    completes: bool = False
    one_at_a_time: bool = False


@transaction.atomic
def create_study(*, by: User, settings: Settings) -> Member:
    """Return the creator's membership."""
    # In a span study only what everyone marked passes by itself, and an adjudicator decides the rest.
    study = Study.objects.create(**vars(settings), rule="all" if settings.task == Study.Task.SPAN else "half")
    study.rounds.create(number=1)
    study.guidelines.create(number=1, text=settings.instructions)
    me = Member.objects.create(study=study, user=by, is_coordinator=True, is_adjudicator=True)
    record_event(by=me, deed="created the study")
    return me


@transaction.atomic
def change_study(*, by: Member, settings: Settings) -> None:
    """The task stays as it is."""
    study = lock_study(by.study_id)
    _refuse_losses(study, settings)
    if settings.instructions.splitlines() != study.instructions.splitlines():
        study.guideline_number += 1
        study.guidelines.create(number=study.guideline_number, text=settings.instructions)
        record_event(by=by, deed=f"wrote version {study.guideline_number} of the guidelines")
    changes = vars(settings) | {"task": study.task, "guideline_number": study.guideline_number}
    Study.objects.filter(pk=study.pk).update(**changes)
    record_event(by=by, deed="changed the settings")


def _refuse_losses(study: Study, settings: Settings) -> None:
    def values(labels: Sequence[str], attributes: Sequence[Attribute]) -> set[tuple[str, str | bool]]:
        stated = {(attribute.name, value) for attribute in attributes for value in attribute.values}
        return {("label", label) for label in labels or [""]} | stated

    made_here = Answer.objects.filter(round__study=study, imported_in=None)
    for name, value in sorted(
        values(study.labels, study.attributes) - values(settings.labels, settings.attributes), key=str
    ):
        written = msgspec.json.encode({name: value}).decode()[1:-1]
        if made_here.filter(Q(latest__typed__contains=written) | Q(submitted__typed__contains=written)).exists():
            what = (
                "Marks without a label"
                if value == ""
                else f"Marks with {excerpt(name if value is True else str(value))}"
            )
            raise InputError(f"{what} have been made, and would be lost. Keep that in the settings.")


@transaction.atomic
def choose_rule(*, by: Member, rule: str) -> None:
    rule_named(rule)
    if Study.objects.filter(pk=by.study_id).exclude(rule=rule).update(rule=rule, **new_rules_version()):
        record_event(by=by, deed=f"chose as gold what {rule_name(rule)} gave")


def new_rules_version() -> dict[str, object]:
    return {"rules_version": F("rules_version") + 1, "version": F("version") + 1}


@transaction.atomic
def set_round_closed(*, by: Member, closed: bool) -> None:
    current = by.study.current_round
    if current.feedback_id and not closed:
        raise InputError("Annotators have seen this round's gold, so it stays closed. Start the next round.")
    if closed != bool(current.closed_at):
        current.closed_at = timezone.now() if closed else None
        current.save(update_fields=["closed_at"])
        record_event(by=by, deed="closed the survey" if closed else "opened the survey again")
