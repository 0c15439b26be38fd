from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_safe

from annotate.access import needs_role
from annotate.models import Member, Role
from annotate.views.jobs import activity_of
from annotate.views.pages import page_of, study_page
from annotate.views.pipeline import consensus_totals


@require_safe
@needs_role(Role.COORDINATOR, Role.ADJUDICATOR, reveals_answers=True)
def cleaning(request: HttpRequest, me: Member) -> HttpResponse:
    activity = activity_of(me.study, "cleaning")
    page = page_of(request, me.study.fresh_consensus.filter(cleaning_changes__gt=0).select_related("item"))
    context = {"activity": activity, "page": page, "totals": consensus_totals(me.study)}
    return study_page(request, me, "study/cleaning.html", "cleaning", **context)
