"""Who is asking. Every view reaches its objects through the member that these give it."""

from collections.abc import Callable
from functools import wraps
from typing import Concatenate, ParamSpec

from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import Http404, HttpRequest
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404
from django.urls import reverse
from django_htmx.http import HttpResponseClientRedirect

from annotate.actions.members import admit_admin, unblind
from annotate.models import Answer, Member, Role, Study, User
from annotate.models.prepared import prepared

P = ParamSpec("P")
MemberView = Callable[Concatenate[HttpRequest, Member, P], HttpResponseBase]
View = Callable[..., HttpResponseBase]

# For each study, the guest that this browser is answering as.
_GUESTS = "guests"


def account_of(request: HttpRequest) -> User | None:
    return request.user if isinstance(request.user, User) else None


def remember_guest(request: HttpRequest, guest: Member) -> None:
    request.session.cycle_key()
    request.session[_GUESTS] = request.session.get(_GUESTS, {}) | {str(guest.study_id): guest.pk}


def guest_ids(request: HttpRequest) -> list[int]:
    return list(request.session.get(_GUESTS, {}).values())


@prepared
def _annotator(pk: int) -> QuerySet[Member]:
    return Member.objects.filter(pk=pk, annotator_number__isnull=False).select_related("study")


def own_annotator(request: HttpRequest, member_id: int) -> Member | None:
    """The address names the annotator, so a tab left open never saves into the next person's survey."""
    for member in _annotator(member_id):
        if member.pk in guest_ids(request) or ((user := account_of(request)) and member.user_id == user.pk):
            return member
    return None


def ask_to_sign_in(request: HttpRequest) -> HttpResponseBase:
    if request.headers.get("HX-Request"):
        return HttpResponseClientRedirect(reverse("account_login"))
    return redirect_to_login(request.get_full_path() if request.method == "GET" else reverse("home"))


def needs_role(*roles: Role, reveals_answers: bool = False) -> Callable[[MemberView[P]], View]:
    """Let in a member of the study who has one of the roles. To anyone else the study does not exist."""

    def decorate(view: MemberView[P]) -> View:
        @wraps(view)
        def guarded(request: HttpRequest, study_id: int, *args: P.args, **kwargs: P.kwargs) -> HttpResponseBase:
            user = account_of(request)
            if user is None:
                return ask_to_sign_in(request)
            me = user.memberships.select_related("study").filter(study=study_id).first()
            if user.is_admin and not (me and me.is_coordinator):
                me = admit_admin(study=get_object_or_404(Study, pk=study_id), admin=user)
            if me is None or not me.roles:
                raise Http404
            if not set(roles) & set(me.roles):
                raise PermissionDenied(f"This page is for the study's {roles[0]}s.")
            if reveals_answers:
                _lift_blindness(me)
            return view(request, me, *args, **kwargs)

        return guarded

    return decorate


def _lift_blindness(me: Member) -> None:
    if me.must_stay_blind:
        raise PermissionDenied("You are an annotator here too. Submit your own survey before you see anyone else's.")
    if not me.unblinded_at and Answer.objects.filter(round__study=me.study).exclude(annotator=me).exists():
        unblind(member=me)
