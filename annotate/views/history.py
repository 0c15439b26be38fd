"""Who did what in a study."""

from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_safe

from annotate.access import needs_role
from annotate.models import Member, Role
from annotate.views.adjudication.navigation import adjudication_page
from annotate.views.pages import page_of, study_page


@require_safe
@needs_role(Role.COORDINATOR)
def history(request: HttpRequest, me: Member) -> HttpResponse:
    page = page_of(request, me.study.events.select_related("actor__user").order_by("-pk"), 100)
    return study_page(request, me, "study/history.html", "history", page=page)


@require_safe
@needs_role(Role.ADJUDICATOR, reveals_answers=True)
def decisions(request: HttpRequest, me: Member) -> HttpResponse:
    made = me.study.decisions.select_related("item", "made_by__user", "undone_by__user").defer("item__text")
    return adjudication_page(request, me, "decisions.html", "decisions", page=page_of(request, made.order_by("-pk")))
