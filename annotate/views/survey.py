"""An annotator's pages: the survey of all the titles, or the workbench with one item at a time."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.core.paginator import Page
from django.db.models import Exists, OuterRef
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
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
from annotate.actions.working import compared, take_turn
from annotate.models import Answer, Member, ReleaseItem, Round, Study
from annotate.rendering.words import WORKBENCH_KEYS
from annotate.turns import described, turn_json
from annotate.views.pages import page_by_position, page_of, showing_refusals, site_url
from corpus.shuffling import shuffled

TITLES_ON_A_PAGE = 100
# Named in the page, so that the browser fetches them all at once.
_SHARED_MODULES = ["active-time", "autosave", "concept-search", "conflicts"]
_LIST_MODULES = ["completion", "word-picker"]
_SPAN_MODULES = [f"spans/{name}" for name in ("drawing", "editor", "marks", "picker", "selecting", "text")]


def _needs_own_survey(view: Callable[..., HttpResponse]) -> View:
    @wraps(view)
    def guarded(request: HttpRequest, member_id: int, **parts: Any) -> HttpResponse:
        me = own_annotator(request, member_id)
        if me is None:
            return render(request, "survey/not_yours.html", {"next": reverse("survey", args=[member_id])}, status=403)
        return view(request, me, **parts)

    return guarded


def _context(request: HttpRequest, me: Member) -> dict[str, object]:
    return {"me": me, "study": me.study, "private_link": None if me.user_id else site_url(request) + me.resume_path}


@require_safe
@_needs_own_survey
def survey(request: HttpRequest, me: Member) -> HttpResponse:
    study, current = me.study, me.study.current_round
    # A round that is planned afresh keeps its number, but may no longer take a draft's item.
    plan = current.pk if study.uses_queue(current) else ""
    modules = _SHARED_MODULES + (_SPAN_MODULES if study.task == Study.Task.SPAN else _LIST_MODULES)
    context = _context(request, me) | {
        "round": current,
        "locked": why_answers_are_locked(me, current),
        "completes": study.completes and me.may_read_vocabulary,
        "with_feedback": study.rounds.filter(
            Exists(me.answers.filter(Answer.WITH_FEEDBACK, round=OuterRef("pk")))
        ).order_by("number"),
        "modules": [f"js/{name}.js" for name in modules],
        # Names this round's unsent drafts in the browser, where other installations may keep theirs too.
        "draft_scope": salted_hmac("drafts", f"{me.token} {current.number} {plan}").hexdigest()[:16],
    }
    if study.uses_queue(current):
        return render(
            request, "survey/workbench.html", context | ({} if context["locked"] else _bench(me, current, context))
        )
    return render(request, "survey/survey.html", context | _titles(request, me, current))


def _bench(me: Member, current: Round, context: dict[str, object]) -> dict[str, object]:
    study = me.study
    start = {
        "turn": turn_json(me, take_turn(annotator=me)),
        "task": study.task,
        "labels": study.labels,
        "links": me.may_link,
        "completes": context["completes"],
        "round": current.number,
        "total": None if current.overlap else current.size_without_practice,
        "practice": study.practice_count,
        "scope": context["draft_scope"],
        "answers_url": reverse("save_answer", args=[me.pk, 0]).removesuffix("0/"),
        "waiting_url": reverse("waiting_items", args=[me.pk]),
        "concepts_url": reverse("search_concepts", args=[me.pk]),
    }
    return {"start": start, "keys": WORKBENCH_KEYS.items()}


def _titles(request: HttpRequest, me: Member, current: Round) -> dict[str, object]:
    page: Page[Any]
    if current.scope == Round.Scope.ALL:
        page, rows = page_by_position(request, current.items, current.size, TITLES_ON_A_PAGE)
        items = list(rows)
    else:
        items = list(page := page_of(request, current.items, TITLES_ON_A_PAGE))
    if current.shuffled:
        items = [items[shuffled(place, len(items), me.pk)] for place in range(len(items))]
    answers = me.answers.filter(round=current)
    latest = {answer.item_id: answer.latest for answer in answers.filter(item__in=items).select_related("latest")}
    return {
        "page": page,
        "rows": [(item, latest.get(item.pk)) for item in items],
        "answered_elsewhere": complete_answers(me, current).exclude(item__in=items).count(),
        "has_submitted": answers.exclude(submitted=None).exists(),
        "has_changes": unsubmitted_answers(me, current).exists(),
    }


@require_safe
@_needs_own_survey
def feedback(request: HttpRequest, me: Member, number: int) -> HttpResponse:
    """The gold of the items that they answered in a round whose feedback is open, and nobody's answers."""
    past = get_object_or_404(me.study.rounds, number=number, feedback__isnull=False)
    frozen = ReleaseItem.objects.filter(release=past.feedback_id)
    counted = me.answers.filter(Answer.WITH_FEEDBACK, round=past, item__in=frozen.values("item"))
    page = page_of(request, counted.select_related("item", "submitted").order_by("item__position"))
    derived = {row.item_id: row.derived for row in frozen.filter(position__in=[a.item.position for a in page])}
    found = [
        (answer.item, compared(me, answer, derived[answer.item_id].gold, derived[answer.item_id])) for answer in page
    ]
    rows = [(item, described(me, sides)) for item, sides in found if sides.missed or sides.extra]
    context = {"round": past, "page": page, "rows": rows, "agreed": len(found) - len(rows)}
    return render(request, "survey/feedback.html", _context(request, me) | context)


@require_POST
@_needs_own_survey
def submit(request: HttpRequest, me: Member) -> HttpResponse:
    with showing_refusals(request):
        submit_survey(annotator=me)
        return redirect("thanks", me.pk)
    current = me.study.current_round
    first = unanswered_items(me, current).first()
    page = current.items.filter(position__lt=first.position).count() // TITLES_ON_A_PAGE + 1 if first else 1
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
