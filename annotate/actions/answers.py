from dataclasses import dataclass

from django.db import transaction
from django.db.models import F, Q, QuerySet

from annotate.actions.derivation import mark_stale
from annotate.models import Answer, Item, Member, Revision, Round
from corpus.documents import Mention
from corpus.errors import InputError
from corpus.formats.checks import answer_problem
from corpus.words import has_words


@dataclass(frozen=True)
class Save:
    typed: str
    nothing_here: bool = False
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


def _open_round(annotator: Member) -> Round:
    # The lock puts all of one annotator's saves and submissions in a single order.
    locked = Member.objects.select_for_update(no_key=True).only("unblinded_at").get(pk=annotator.pk)
    current = annotator.study.current_round
    if reason := why_answers_are_locked(locked, current):
        raise InputError(reason)
    return current


def save_answer(*, annotator: Member, item: Item, save: Save) -> Revision:
    """Append a revision, and return the answer's latest. Sending a save again, or late, changes nothing."""
    mentions = [Mention(line) for line in save.typed.splitlines() if line.strip()]
    if problem := answer_problem(mentions):
        raise InputError(problem[0].upper() + problem[1:])
    holds = Answer.Holds.EMPTY
    if has_words(save.typed):
        holds = Answer.Holds.MENTIONS
    elif save.nothing_here and annotator.study.allows_nothing:
        holds = Answer.Holds.NOTHING_HERE
    nothing_here = holds == Answer.Holds.NOTHING_HERE

    with transaction.atomic():
        current = _open_round(annotator)
        answer, _ = Answer.objects.select_related("latest").get_or_create(round=current, item=item, annotator=annotator)
        latest = own = answer.latest
        if latest and latest.writer != save.writer:
            own = answer.revisions.filter(writer=save.writer).order_by("number").last()
        if latest:
            overtaken = own is not None and own.sequence >= save.sequence
            if overtaken or (latest.typed, latest.nothing_here) == (save.typed, nothing_here):
                return latest
            # A page that missed the reply to its own last save has an old base, but is not stale.
            if latest is not own and latest.number != save.base:
                raise StaleSaveError(latest)
        revision = Revision.objects.create(
            answer=answer,
            number=latest.number + 1 if latest else 1,
            typed=save.typed,
            mentions=mentions,
            nothing_here=nothing_here,
            writer=save.writer,
            sequence=save.sequence,
            active_ms=save.active_ms,
        )
        spent = max(save.active_ms - (own.active_ms if own else 0), 0)
        Answer.objects.filter(pk=answer.pk).update(latest=revision, holds=holds, active_ms=answer.active_ms + spent)
    return revision


def complete_answers(annotator: Member, current: Round) -> QuerySet[Answer]:
    enough = [Answer.Holds.MENTIONS, *([Answer.Holds.NOTHING_HERE] if annotator.study.allows_nothing else [])]
    return annotator.answers.filter(round=current, holds__in=enough)


def unanswered_items(annotator: Member, current: Round) -> QuerySet[Item]:
    return annotator.study.items.exclude(pk__in=complete_answers(annotator, current).values("item"))


def unsubmitted_answers(annotator: Member, current: Round) -> QuerySet[Answer]:
    return annotator.answers.filter(Q(submitted=None) | Q(submitted__lt=F("latest")), round=current)


@transaction.atomic
def submit_survey(*, annotator: Member) -> None:
    """Make the latest revision of every answer the one that votes."""
    current = _open_round(annotator)
    if not annotator.study.item_count:
        raise InputError("This study has no titles yet.")
    if missing := unanswered_items(annotator, current).count():
        raise InputError(f"{missing:,} {'title still needs' if missing == 1 else 'titles still need'} an answer.")
    changed = unsubmitted_answers(annotator, current)
    if changed.exists():
        mark_stale(annotator.study, Item.objects.filter(pk__in=changed.values("item")))
        changed.update(submitted=F("latest"))
