"""Working through a round one item at a time: practice first, and then whatever is assigned."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from django.db import transaction
from django.db.models import QuerySet

from annotate.actions.answers import Save, append_revision, parsed, store_answer, unlocked_round
from annotate.actions.assignment import give_up, next_answer, take_back
from annotate.actions.derivation import mark_item_stale
from annotate.models import Answer, Derived, Item, Member, Revision, Round, Stint
from annotate.models.prepared import insert, prepared, update
from annotate.models.rounds import PRACTICE_ROUND
from corpus.documents import Mention
from corpus.errors import InputError
from evaluation.cleaning import RULES
from evaluation.differences import Asked, Differences, differences


@dataclass(frozen=True)
class Turn:
    """What an annotator is to do now. Without an answer, there is nothing."""

    answer: Answer | None
    done: int = 0
    is_practice: bool = False
    # Their practice score, if it is too low for them to go on.
    failed_with: float | None = None


@dataclass(frozen=True)
class Finished:
    revision: Revision
    turn: Turn
    # For a practice item.
    feedback: Differences | None = None


@transaction.atomic
def take_turn(*, annotator: Member) -> Turn:
    current = unlocked_round(annotator)
    return _turn(annotator, current, _stint_of(annotator, current))


def has_work(annotator: Member) -> bool:
    """Whether a turn would give them an item. None is taken: an unattended page would keep it from the others."""
    with transaction.atomic(), suppress(InputError):
        turn = take_turn(annotator=annotator)
        transaction.set_rollback(True)
        return turn.answer is not None
    return False


@prepared
def _existing_stint(annotator: int, within: int) -> QuerySet[Stint]:
    return Stint.objects.filter(annotator=annotator, round=within)


def _stint_of(annotator: Member, current: Round) -> Stint:
    """Call this while holding the annotator's lock."""
    [stint] = _existing_stint(annotator.pk, current.pk) or [insert(Stint(round=current, annotator=annotator))]
    return stint


def _turn(annotator: Member, current: Round, stint: Stint) -> Turn:
    if annotator.study.practice_count and not annotator.is_qualified and (turn := _practice_turn(annotator)):
        return turn
    answer = next_answer(annotator, current, stint)
    update(stint, "cursor", "partners", "done", "finished", "seen_at")
    return Turn(answer, stint.done)


def _practice_turn(annotator: Member) -> Turn | None:
    study = annotator.study
    practice = study.rounds.get(number=PRACTICE_ROUND)
    done = annotator.answers.filter(round=practice, item__practice__isnull=False).exclude(submitted=None)
    if waiting := study.practice.exclude(item__in=done.values("item")).order_by("pk").first():
        answer, _ = Answer.objects.get_or_create(round=practice, item=waiting.item, annotator=annotator)
        return Turn(answer, done.count(), is_practice=True)
    results = [
        compared(annotator, answer, answer.item.practice.gold)
        for answer in done.select_related("item__practice", "submitted")
    ]
    matched, mentions = sum(2 * len(r.agreed) for r in results), sum(r.mentions for r in results)
    # Finding nothing where there is nothing is right.
    annotator.practice_score = matched / mentions if mentions else 1.0
    annotator.is_qualified = round(100 * annotator.practice_score, 6) >= study.qualifying_score
    annotator.save(update_fields=["practice_score", "is_qualified"])
    return None if annotator.is_qualified else Turn(None, failed_with=annotator.practice_score)


def compared(annotator: Member, answer: Answer, gold: Sequence[Mention], frozen: Derived | None = None) -> Differences:
    """`frozen` is what a release holds of the item."""
    study, unsettled = annotator.study, frozen.unsettled_spans if frozen else set()
    mentions, cleaning_off = answer.submitted.mentions if answer.submitted else [], study.cleaning_off
    # An answer that voted is judged as it voted, with the cleaners' corrections.
    if frozen and answer.submitted_id in frozen.revisions:
        mentions, cleaning_off = frozen.cleaned[annotator.pseudonym], list(RULES)
    given = [mention for mention in mentions if mention.spans not in unsettled]
    asked = Asked(annotator.may_link, [attribute.name for attribute in study.attributes], cleaning_off)
    return differences(answer.item.text, gold, given, study.open_vocabulary(), asked)


def finish_item(*, annotator: Member, item: Item, save: Save, skip: bool) -> Finished:
    """Save, submit or skip, and take the next item. Sending it again changes nothing."""
    content = parsed(annotator, item, save)
    if not skip and content.holds == Answer.Holds.EMPTY:
        alternative = ", or choose “Nothing here”" if annotator.study.allows_nothing else ""
        raise InputError(f"Give at least one concept{alternative}.")
    with transaction.atomic():
        current = unlocked_round(annotator)
        if not annotator.study.uses_queue(current):
            raise InputError("In this round the whole survey is submitted at once. Reload the page.")
        answer, revision = append_revision(annotator, current, item, save, content)
        stint = _stint_of(annotator, current)
        is_practice = answer.round_id != current.pk
        if skip and (is_practice or answer.submitted_id):
            raise InputError("A practice item, or one that you have submitted, cannot be skipped.")
        # A late request finds a newer revision, which its sender has not asked to submit.
        is_newest = (revision.typed, revision.nothing_here) == (save.typed, content.holds == Answer.Holds.NOTHING_HERE)
        before = answer.submitted_id
        if is_newest:
            _settle(answer, revision, skip=skip, pooled=bool(current.overlap) and not is_practice)
        store_answer(answer)
        if not is_practice:
            stint.done += bool(answer.submitted_id) - bool(before)
        turn = _turn(annotator, current, stint)
        # Last, because it locks the study's row.
        if answer.submitted_id != before and not is_practice:
            mark_item_stale(annotator.study, item)
    feedback = compared(annotator, answer, item.practice.gold) if is_practice and answer.submitted else None
    return Finished(revision, turn, feedback)


def _settle(answer: Answer, revision: Revision, *, skip: bool, pooled: bool) -> None:
    had_given_up = answer.state in (Answer.State.SKIPPED, Answer.State.LAPSED)
    if pooled and skip != had_given_up and not answer.annotator.exclusion_reason:
        (give_up if skip else take_back)(answer)
    answer.state, answer.submitted = (Answer.State.SKIPPED, None) if skip else (Answer.State.SUBMITTED, revision)
