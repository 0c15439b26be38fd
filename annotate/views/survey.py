"""The list task: each title with a box beneath it."""

from collections.abc import Callable
from functools import wraps

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.crypto import salted_hmac
from django.views.decorators.http import require_POST, require_safe

from annotate.access import View, own_annotator
from annotate.actions.answers import (
    complete_answers,
    submit_survey,
    unanswered_items,
    unsubmitted_answers,
    why_answers_are_locked,
)
from annotate.models import Member
from annotate.views.pages import page_by_position, showing_refusals, site_url

TITLES_ON_A_PAGE = 100


def _needs_own_survey(view: Callable[[HttpRequest, Member], HttpResponse]) -> View:
    @wraps(view)
    def guarded(request: HttpRequest, member_id: int) -> HttpResponse:
        me = own_annotator(request, member_id)
        if me is None:
            return render(request, "survey/not_yours.html", {"next": reverse("survey", args=[member_id])}, status=403)
        return view(request, me)

    return guarded


def _context(request: HttpRequest, me: Member) -> dict[str, object]:
    return {"me": me, "study": me.study, "private_link": None if me.user_id else site_url(request) + me.resume_path}


@require_safe
@_needs_own_survey
def survey(request: HttpRequest, me: Member) -> HttpResponse:
    current = me.study.current_round
    page, items = page_by_position(request, me.study.items, me.study.item_count, TITLES_ON_A_PAGE)
    answers = me.answers.filter(round=current)
    latest = {answer.item_id: answer.latest for answer in answers.filter(item__in=items).select_related("latest")}
    context = _context(request, me) | {
        "page": page,
        "rows": [(item, latest.get(item.pk)) for item in items],
        "answered_elsewhere": complete_answers(me, current).exclude(item__in=items).count(),
        "locked": why_answers_are_locked(me, current),
        "has_submitted": answers.exclude(submitted=None).exists(),
        "has_changes": unsubmitted_answers(me, current).exists(),
        # Names this survey's unsent drafts in the browser, where other installations may keep theirs too.
        "draft_scope": salted_hmac("drafts", me.token).hexdigest()[:16],
    }
    return render(request, "survey/survey.html", context)


@require_POST
@_needs_own_survey
def submit(request: HttpRequest, me: Member) -> HttpResponse:
    with showing_refusals(request):
        submit_survey(annotator=me)
        return redirect("thanks", me.pk)
    first = unanswered_items(me, me.study.current_round).first()
    page = (first.position - 1) // TITLES_ON_A_PAGE + 1 if first else 1
    return redirect(reverse("survey", args=[me.pk], query={"page": page, "missing": 1}))


@require_safe
@_needs_own_survey
def thanks(request: HttpRequest, me: Member) -> HttpResponse:
    current = me.study.current_round
    if unsubmitted_answers(me, current).exists() or not me.answers.filter(round=current).exists():
        return redirect("survey", me.pk)
    return render(
        request, "survey/thanks.html", _context(request, me) | {"locked": why_answers_are_locked(me, current)}
    )
