from dataclasses import dataclass
from typing import NamedTuple

from django.db import transaction
from django.db.models import F, Q, QuerySet
from django.utils import timezone

from annotate.actions.derivation import mark_stale
from annotate.actions.marks import read_marks
from annotate.models import Answer, Item, Member, Revision, Round, Study
from annotate.models.answers import answers_to
from annotate.models.prepared import insert, prepared, update
from annotate.models.rounds import PRACTICE_ROUND
from corpus.documents import Mention
from corpus.errors import InputError
from corpus.formats.checks import answer_problem
from corpus.words import has_words


@dataclass(frozen=True)
class Save:
    typed: str
    nothing_here: bool = False
    unsure: bool = False
    note: str = ""
    # The number of the round that the page was showing.
    round: int | None = None
    # The number of the revision that the page last knew, or 0.
    base: int = 0
    # See `Revision`.
    writer: str = ""
    sequence: int = 1
    active_ms: int = 0


class StaleSaveError(Exception):
    """The answer was changed elsewhere since the page last saw it."""

    def __init__(self, latest: Revision) -> None:
        self.latest = latest


def why_answers_are_locked(annotator: Member, current: Round) -> str:
    if current.closed_at:
        return "This survey is closed, so answers can no longer be changed."
    if annotator.unblinded_at:
        return "You have seen other people's answers, so your own can no longer be changed."
    return ""


@prepared
def _lock_annotator(pk: int) -> QuerySet[Member]:
    return Member.objects.select_for_update(no_key=True).only("unblinded_at").filter(pk=pk)


def unlocked_round(annotator: Member) -> Round:
    # The lock puts all of one annotator's saves and submissions in a single order.
    [locked] = _lock_annotator(annotator.pk)
    current = annotator.study.current_round
    if reason := why_answers_are_locked(locked, current):
        raise InputError(reason)
    return current


class Content(NamedTuple):
    mentions: list[Mention]
    holds: Answer.Holds


def parsed(annotator: Member, item: Item, save: Save) -> Content:
    if annotator.study.task == Study.Task.SPAN:
        mentions = read_marks(save.typed, item.text, annotator.study)
    else:
        mentions = [Mention(line) for line in save.typed.splitlines() if line.strip()]
    if problem := answer_problem(mentions):
        raise InputError(problem[0].upper() + problem[1:])
    if has_words(save.typed):
        return Content(mentions, Answer.Holds.MENTIONS)
    found_nothing = save.nothing_here and annotator.study.allows_nothing
    return Content(mentions, Answer.Holds.NOTHING_HERE if found_nothing else Answer.Holds.EMPTY)


def save_answer(*, annotator: Member, item: Item, save: Save) -> Revision:
    """Append a revision, and return the answer's latest. Sending a save again, or late, changes nothing."""
    content = parsed(annotator, item, save)
    with transaction.atomic():
        answer, revision = append_revision(annotator, unlocked_round(annotator), item, save, content)
        store_answer(answer)
    return revision


@prepared
def _lock_answer(item: int, annotator: int, within: int) -> QuerySet[Answer]:
    # Someone else's request may be returning it to the pool.
    theirs = answers_to(item, annotator=annotator, round=within).select_related("latest")
    return theirs.select_for_update(of=["self"], no_key=True)


def _answer_to(annotator: Member, current: Round, item: Item) -> Answer:
    study = annotator.study
    is_practice = study.practice_count and study.practice.filter(item=item).exists()
    within = study.rounds.get(number=PRACTICE_ROUND) if is_practice else current
    for answer in _lock_answer(item.pk, annotator.pk, within.pk):
        answer.item, answer.annotator = item, annotator
        return answer
    if study.uses_queue(current) or (
        current.scope != Round.Scope.ALL and not current.items.filter(pk=item.pk).exists()
    ):
        raise InputError("This item is not yours to answer now. Reload the page.")
    return insert(Answer(round=current, item=item, annotator=annotator))


@prepared
def _with_feedback(item: int, annotator: int) -> QuerySet[Answer]:
    return answers_to(item, annotator=annotator).filter(Answer.WITH_FEEDBACK).only("pk")


def append_revision(
    annotator: Member, current: Round, item: Item, save: Save, content: Content
) -> tuple[Answer, Revision]:
    """Call this while holding the annotator's lock, and then `store_answer`."""
    if save.round not in (None, current.number):
        raise InputError("This page's round is over, so its answers can no longer be changed. Reload the page.")
    answer = _answer_to(annotator, current, item)
    said = {
        "typed": save.typed,
        "nothing_here": content.holds == Answer.Holds.NOTHING_HERE,
        "unsure": save.unsure,
        "note": save.note,
    }
    latest = own = answer.latest
    if latest:
        if latest.writer != save.writer:
            own = answer.revisions.filter(writer=save.writer).order_by("number").last()
        overtaken = own is not None and own.sequence >= save.sequence
        if overtaken or all(getattr(latest, field) == value for field, value in said.items()):
            return answer, latest
        # A page that missed the reply to its own last save has an old base, but is not stale.
        if latest is not own and latest.number != save.base:
            raise StaleSaveError(latest)
    if answer.submitted_id and answer.round_id != current.pk:
        raise InputError("You have seen this practice item's gold, so your answer to it can no longer be changed.")

    origin = {"writer": save.writer, "sequence": save.sequence, "active_ms": save.active_ms}
    number, guideline = latest.number + 1 if latest else 1, annotator.study.guideline_number
    informed = current.number > 1 and bool(_with_feedback(item.pk, annotator.pk))
    if informed and latest and not latest.informed:
        Answer.objects.filter(pk=answer.pk).update(before_feedback=answer.submitted_id)
    context = {"answer": answer, "number": number, "guideline": guideline, "informed": informed}
    answer.latest = insert(Revision(mentions=content.mentions, **context, **said, **origin))
    if (save.unsure, save.note) != ((latest.unsure, latest.note) if latest else (False, "")):
        answer.needs_reply = save.unsure or bool(save.note.strip())
    if answer.state == Answer.State.SUBMITTED:
        answer.state = Answer.State.OPEN
    answer.holds, answer.touched_at = content.holds, timezone.now()
    answer.active_ms += max(save.active_ms - (own.active_ms if own else 0), 0)
    return answer, answer.latest


def store_answer(answer: Answer) -> None:
    update(answer, "latest", "submitted", "state", "needs_reply", "holds", "touched_at", "active_ms")


def resolve_note(*, answer: Answer) -> None:
    Answer.objects.filter(pk=answer.pk).update(needs_reply=False)


def complete_answers(annotator: Member, current: Round) -> QuerySet[Answer]:
    enough = [Answer.Holds.MENTIONS, *([Answer.Holds.NOTHING_HERE] if annotator.study.allows_nothing else [])]
    return annotator.answers.filter(round=current, holds__in=enough)


def unanswered_items(annotator: Member, current: Round) -> QuerySet[Item]:
    return current.items.exclude(pk__in=complete_answers(annotator, current).values("item"))


def unsubmitted_answers(annotator: Member, current: Round) -> QuerySet[Answer]:
    return annotator.answers.filter(Q(submitted=None) | Q(submitted__lt=F("latest")), round=current)


@transaction.atomic
def submit_survey(*, annotator: Member) -> None:
    """Make the latest revision of every answer the one that votes."""
    current = unlocked_round(annotator)
    if annotator.study.uses_queue(current):
        raise InputError("In this round each item is submitted by itself.")
    if not current.size:
        raise InputError("This study has no titles yet.")
    if missing := unanswered_items(annotator, current).count():
        raise InputError(f"{missing:,} {'title still needs' if missing == 1 else 'titles still need'} an answer.")
    changed = unsubmitted_answers(annotator, current)
    if changed.exists():
        mark_stale(annotator.study, Item.objects.filter(pk__in=changed.values("item")))
        changed.update(submitted=F("latest"), state=Answer.State.SUBMITTED)
