from typing import Any

from django.db import transaction
from django.db.models import F, Manager, Max
from django.utils import timezone

from annotate.actions.history import record_event
from annotate.models import Member, Question, Round, Study, User
from evaluation.consensus import rule_named

DEFAULT_INSTRUCTIONS = (
    "List every biomedical concept in each title, one concept on each line. A concept may be a single word or a "
    "phrase.\n\nYour wording does not have to match the title. For “Breast and ovarian cancer” you could list "
    "“breast cancer” and “ovarian cancer”."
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


@transaction.atomic
def create_study(
    *, by: User, name: str, instructions: str, consent: str, questions: list[Question], allows_nothing: bool
) -> Member:
    """Return the creator's membership."""
    study = Study.objects.create(
        name=name, instructions=instructions, consent=consent, questions=questions, allows_nothing=allows_nothing
    )
    Round.objects.create(study=study, number=1)
    me = Member.objects.create(study=study, user=by, is_coordinator=True, is_adjudicator=True)
    record_event(by=me, deed="created the study")
    return me


@transaction.atomic
def change_study(
    *, by: Member, name: str, instructions: str, consent: str, questions: list[Question], allows_nothing: bool
) -> None:
    Study.objects.filter(pk=by.study_id).update(
        name=name, instructions=instructions, consent=consent, questions=questions, allows_nothing=allows_nothing
    )
    record_event(by=by, deed="changed the settings")


@transaction.atomic
def choose_rule(*, by: Member, rule: str) -> None:
    rule_named(rule)
    if Study.objects.filter(pk=by.study_id).exclude(rule=rule).update(rule=rule, **new_rules_version()):
        record_event(by=by, deed=f"set the consensus rule to “{rule}”")


def new_rules_version() -> dict[str, object]:
    return {"rules_version": F("rules_version") + 1, "version": F("version") + 1}


@transaction.atomic
def set_round_closed(*, by: Member, closed: bool) -> None:
    current = by.study.current_round
    if closed != bool(current.closed_at):
        current.closed_at = timezone.now() if closed else None
        current.save(update_fields=["closed_at"])
        record_event(by=by, deed="closed the survey" if closed else "opened the survey again")
