"""What every page of a study shares."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

from django.conf import settings
from django.contrib import messages
from django.core.paginator import Page, Paginator
from django.db.models import Model, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from annotate.models import Member
from corpus.errors import InputError

M = TypeVar("M", bound=Model)

# The route and title of each step of a study, in order.
STEPS = {
    "texts": "Texts",
    "vocabulary": "Vocabulary",
    "people": "Annotators",
    "cleaning": "Cleaning",
    "consensus": "Consensus",
    "adjudication": "Adjudication",
    "releases": "Releases",
    "runs": "Recognizers",
    "results": "Results",
}
_ADJUDICATORS_STEPS = ("vocabulary", "cleaning", "consensus", "adjudication")


def study_page(request: HttpRequest, me: Member, template: str, section: str, **context: Any) -> HttpResponse:
    steps = {route: title for route, title in STEPS.items() if me.is_coordinator or route in _ADJUDICATORS_STEPS}
    return render(request, template, {"me": me, "study": me.study, "steps": steps, "section": section, **context})


def site_url(request: HttpRequest) -> str:
    return str(settings.SITE_URL or request.build_absolute_uri("/").rstrip("/"))


def number_in(request: HttpRequest, name: str) -> int | None:
    given = request.POST.get(name) or request.GET.get(name, "")
    return int(given) if given.isascii() and given.isdecimal() and len(given) < 10 else None


def page_of(request: HttpRequest, rows: QuerySet[M], size: int = 50) -> Page[M]:
    return Paginator(rows, size).get_page(request.GET.get("page"))


def page_by_position(
    request: HttpRequest, rows: QuerySet[M], count: int, size: int = 50
) -> tuple[Page[int], QuerySet[M]]:
    """For rows numbered from 1 without gaps. It costs the same on the last page of a million as on the first."""
    page = Paginator(range(1, count + 1), size).get_page(request.GET.get("page"))
    return page, rows.filter(position__range=(page.start_index(), page.end_index())).order_by("position")


@contextmanager
def showing_refusals(request: HttpRequest) -> Iterator[None]:
    """For an action without a form: its refusal appears on the next page."""
    try:
        yield
    except InputError as error:
        messages.error(request, str(error))
