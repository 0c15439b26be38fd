from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from annotate.access import account_of, guest_ids
from annotate.actions.accounts import first_admin_token
from annotate.models import Invitation, Member, Study


@require_safe
def home(request: HttpRequest) -> HttpResponse:
    user = account_of(request)
    mine = Q(pk__in=guest_ids(request))
    studies = Study.objects.none()
    if user:
        mine |= Q(user=user)
        staffed = user.memberships.filter(Q(is_coordinator=True) | Q(is_adjudicator=True))
        studies = Study.objects.all() if user.is_admin else Study.objects.filter(members__in=staffed)
    demo_links = Invitation.objects.filter(study__is_demo=True, for_guests=True, study__rounds__closed_at=None)
    demo_link = demo_links.order_by("pk").first()
    context = {
        "studies": studies.order_by("-pk"),
        "surveys": Member.objects.filter(mine, annotator_number__isnull=False).select_related("study").order_by("-pk"),
        "demo_link": demo_link if demo_link and not demo_link.ended else None,
        "needs_admin": not user and bool(first_admin_token()),
    }
    return render(request, "home.html", context)


@require_safe
def health(request: HttpRequest) -> HttpResponse:
    Study.objects.exists()
    return HttpResponse("ok", content_type="text/plain")
