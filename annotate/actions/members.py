from datetime import datetime

from django.db import transaction
from django.utils import timezone

from annotate.actions.assignment import pool_items_of
from annotate.actions.derivation import mark_stale
from annotate.actions.history import record_event
from annotate.actions.studies import lock_study, next_number
from annotate.models import Invitation, Item, Member, Role, Study, User
from corpus.errors import InputError


@transaction.atomic
def create_invitations(
    *, by: Member, role: Role, for_guests: bool, single_use: bool, expires_at: datetime | None = None, count: int = 1
) -> list[Invitation]:
    invitations = Invitation.objects.bulk_create(
        Invitation(study=by.study, role=role, for_guests=for_guests, single_use=single_use, expires_at=expires_at)
        for _ in range(count)
    )
    record_event(by=by, deed=f"made {'a link' if count == 1 else f'{count} links'} for {role}s")
    return invitations


@transaction.atomic
def revoke_invitation(*, by: Member, invitation: Invitation) -> None:
    """Those who have already joined by it stay."""
    if Invitation.objects.filter(pk=invitation.pk, revoked_at=None).update(revoked_at=timezone.now()):
        record_event(by=by, deed=f"revoked a link for {invitation.role}s")


@transaction.atomic
def join_study(*, invitation: Invitation, user: User | None, background: dict[str, str]) -> Member:
    """A guest's link makes a guest even of someone who is signed in."""
    study = lock_study(invitation.study_id)
    invitation.refresh_from_db()
    if invitation.ended:
        raise InputError(f"This link {invitation.ended}.")
    invitation.uses += 1
    invitation.save(update_fields=["uses"])
    if invitation.for_guests:
        member = Member(study=study)
    else:
        member = study.members.filter(user=user, user__isnull=False).first() or Member(study=study, user=user)
    if invitation.role != Role.ANNOTATOR:
        member.is_adjudicator = True
        member.is_coordinator |= invitation.role == Role.COORDINATOR
    elif member.unblinded_at:
        raise InputError("You have seen other people's answers in this study, so you cannot annotate in it.")
    elif member.annotator_number is None:
        member.annotator_number = next_number(study.members, "annotator_number")
        member.background = background
        member.consented_to = study.consent
    member.save()
    if invitation.role != Role.ANNOTATOR:
        record_event(by=member, deed=f"joined as {invitation.role}")
    return member


@transaction.atomic
def admit_admin(*, study: Study, admin: User) -> Member:
    roles = {"is_coordinator": True, "is_adjudicator": True}
    member, _ = Member.objects.update_or_create(study=study, user=admin, defaults=roles)
    record_event(by=member, deed="opened the study as an admin, and became a coordinator")
    return member


@transaction.atomic
def dismiss_member(*, by: Member, member: Member) -> None:
    """Take away coordinating and adjudicating. Their decisions and answers stay."""
    if member == by:
        raise InputError("Ask another coordinator to remove you, so that the study is never left without one.")
    Member.objects.filter(pk=member.pk).update(is_coordinator=False, is_adjudicator=False)
    record_event(by=by, deed=f"removed {member.user} from the team")


@transaction.atomic
def set_linking(*, by: Member, member: Member, links: bool) -> None:
    """The links that they have already made stay."""
    Member.objects.filter(pk=member.pk).update(links=links)
    record_event(by=by, deed=f"asked {member.pseudonym} to mark {'and link' if links else 'without linking'}")


@transaction.atomic
def qualify(*, by: Member, member: Member) -> None:
    Member.objects.filter(pk=member.pk).update(is_qualified=True)
    record_event(by=by, deed=f"let {member.pseudonym} go on without qualifying")


def unblind(*, member: Member) -> None:
    Member.objects.filter(pk=member.pk, unblinded_at=None).update(unblinded_at=timezone.now())


def exclude_annotator(*, by: Member, member: Member, reason: str) -> None:
    """Their answers are kept, and stop voting."""
    if not reason:
        raise InputError("Give a reason for the exclusion. It is recorded with each release.")
    _set_exclusion(by, member, reason, f"excluded {member.pseudonym}: {reason}")


def include_annotator(*, by: Member, member: Member) -> None:
    _set_exclusion(by, member, "", f"included {member.pseudonym} again")


@transaction.atomic
def _set_exclusion(by: Member, member: Member, reason: str, deed: str) -> None:
    if Member.objects.filter(pk=member.pk).exclude(exclusion_reason=reason).update(exclusion_reason=reason):
        mark_stale(by.study, Item.objects.filter(answers__annotator=member, answers__submitted__isnull=False))
        pool_items_of(member, excluded=bool(reason))
        record_event(by=by, deed=deed)
