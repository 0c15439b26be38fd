from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from annotate.access import needs_role
from annotate.actions.checks import start_consistency_check
from annotate.models import Member, Role
from annotate.views.adjudication.navigation import adjudication_page
from annotate.views.jobs import activity_of


@needs_role(Role.ADJUDICATOR, reveals_answers=True)
def consistency(request: HttpRequest, me: Member) -> HttpResponse:
    if request.method == "POST":
        start_consistency_check(by=me)
        return redirect("consistency", me.study_id)
    activity = activity_of(me.study, "consistency")
    check = me.study.consistency_checks.exclude(finished_at=None).order_by("pk").last()
    context = {
        "activity": activity,
        "check": check,
        "has_votes": me.study.consensus.exists(),
        "page": Paginator(check.worst if check else [], 25).get_page(request.GET.get("page")),
    }
    return adjudication_page(request, me, "consistency.html", "consistency", **context)
