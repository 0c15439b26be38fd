from datetime import date, datetime, time
from typing import Any

from django import forms
from django.contrib import messages
from django.db.models import Count, Exists, F, OuterRef, Q, QuerySet, Sum
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils import timezone
from django.views.decorators.http import require_POST, require_safe

from annotate.access import needs_role
from annotate.actions import members
from annotate.actions.studies import set_round_closed
from annotate.models import Answer, Member, Role, Study
from annotate.models.rounds import PRACTICE_ROUND
from annotate.views.forms import Form
from annotate.views.pages import page_of, showing_refusals, site_url, study_page

# Each kind of link: its label, its role, whether it is for guests, and whether it works only once.
_LINKS = {
    "shared": ("Anonymous annotators, one shared link", Role.ANNOTATOR, True, False),
    "single": ("Anonymous annotators, single-use links", Role.ANNOTATOR, True, True),
    "annotator": ("An annotator with an account", Role.ANNOTATOR, False, True),
    "adjudicator": ("An adjudicator", Role.ADJUDICATOR, False, True),
    "coordinator": ("A coordinator", Role.COORDINATOR, False, True),
}


class InvitationForm(Form):
    optional = ("last_day",)

    kind = forms.ChoiceField(label="For", choices=[(kind, link[0]) for kind, link in _LINKS.items()])
    count = forms.IntegerField(label="How many", min_value=1, max_value=100, initial=1)
    last_day = forms.DateField(label="Last day", required=False, widget=forms.DateInput({"type": "date"}))

    def clean_last_day(self) -> datetime | None:
        day: date | None = self.cleaned_data["last_day"]
        if day and not timezone.localdate() <= day < date(3000, 1, 1):
            raise forms.ValidationError("Choose today or a later day.")
        return timezone.make_aware(datetime.combine(day, time.max)) if day else None


class ExclusionForm(Form):
    reason = forms.CharField(max_length=1000)


def _annotators(study: Study) -> QuerySet[Member]:
    return study.members.exclude(annotator_number=None).select_related("user").order_by("annotator_number")


def _with_progress(study: Study) -> Any:
    finished = Q(answers__imported_in=None) | Q(answers__imported_in__finished_at__isnull=False)
    current = study.current_round
    this_round = Q(answers__round=current) & finished
    return _annotators(study).annotate(
        finished=Exists(current.stints.filter(annotator=OuterRef("pk"), finished=True)),
        answered=Count("answers", filter=this_round & ~Q(answers__holds=Answer.Holds.EMPTY)),
        submitted=Count("answers__submitted", filter=this_round),
        unchanged=Count("answers", filter=this_round & Q(answers__submitted=F("answers__latest"))),
        active_ms=Sum("answers__active_ms", filter=this_round, default=0),
    )


@needs_role(Role.COORDINATOR)
def people(request: HttpRequest, me: Member) -> HttpResponse:
    form = InvitationForm.of(request)
    if form.is_valid():
        _, role, for_guests, single_use = _LINKS[form.cleaned_data["kind"]]
        members.create_invitations(
            by=me,
            role=role,
            for_guests=for_guests,
            single_use=single_use,
            expires_at=form.cleaned_data["last_day"],
            count=form.cleaned_data["count"],
        )
        return redirect("people", me.study_id)
    context = {
        "form": form,
        "site": site_url(request),
        "round": me.study.current_round,
        "uses_queue": me.study.uses_queue(me.study.current_round),
        "annotators": _with_progress(me.study),
        "team": me.study.members.filter(Q(is_coordinator=True) | Q(is_adjudicator=True)).select_related("user"),
        "invitations": sorted(me.study.invitations.order_by("-pk"), key=lambda invitation: bool(invitation.ended)),
    }
    return study_page(request, me, "study/people.html", "people", **context)


@require_safe
@needs_role(Role.COORDINATOR, reveals_answers=True)
def annotator(request: HttpRequest, me: Member, member_id: int) -> HttpResponse:
    member = get_object_or_404(_annotators(me.study), pk=member_id)
    answers = member.answers.filter(Answer.VISIBLE, latest__isnull=False).exclude(round__number=PRACTICE_ROUND)
    page = page_of(request, answers.select_related("item", "latest").order_by("-round__number", "item__position"), 100)
    rows = [(answer.item, answer) for answer in page]
    return study_page(request, me, "study/annotator.html", "people", member=member, page=page, rows=rows)


@require_POST
@needs_role(Role.COORDINATOR)
def exclude(request: HttpRequest, me: Member, member_id: int) -> HttpResponse:
    member = get_object_or_404(_annotators(me.study), pk=member_id)
    form = ExclusionForm.of(request)
    if form.is_valid():
        members.exclude_annotator(by=me, member=member, reason=form.cleaned_data["reason"])
    else:
        messages.error(request, "Give a reason for the exclusion, in at most 1,000 characters.")
    return redirect("people", me.study_id)


@require_POST
@needs_role(Role.COORDINATOR)
def include(request: HttpRequest, me: Member, member_id: int) -> HttpResponse:
    members.include_annotator(by=me, member=get_object_or_404(_annotators(me.study), pk=member_id))
    return redirect("people", me.study_id)


@require_POST
@needs_role(Role.COORDINATOR)
def dismiss(request: HttpRequest, me: Member, member_id: int) -> HttpResponse:
    with showing_refusals(request):
        members.dismiss_member(by=me, member=get_object_or_404(me.study.members.exclude(user=None), pk=member_id))
    return redirect("people", me.study_id)


@require_POST
@needs_role(Role.COORDINATOR)
def revoke(request: HttpRequest, me: Member, invitation_id: int) -> HttpResponse:
    members.revoke_invitation(by=me, invitation=get_object_or_404(me.study.invitations, pk=invitation_id))
    return redirect("people", me.study_id)


@require_POST
@needs_role(Role.COORDINATOR)
def close_or_open(request: HttpRequest, me: Member) -> HttpResponse:
    with showing_refusals(request):
        set_round_closed(by=me, closed="close" in request.POST)
    return redirect("people", me.study_id)


@require_POST
@needs_role(Role.COORDINATOR)
def adjust(request: HttpRequest, me: Member, member_id: int) -> HttpResponse:
    member = get_object_or_404(_annotators(me.study), pk=member_id)
    if "links" in request.POST:
        members.set_linking(by=me, member=member, links=request.POST["links"] == "yes")
    if "qualify" in request.POST:
        members.qualify(by=me, member=member)
    return redirect("people", me.study_id)
