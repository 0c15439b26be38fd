"""Identical changes, one row for each, and the verdicts on them."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from urllib.parse import urlencode

from django import forms
from django.db.models import OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Left
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_POST, require_safe

from annotate.access import needs_role
from annotate.actions import cleaning as actions
from annotate.models import ChangeGroup, Correction, Item, Member, Role, Study
from annotate.views.forms import Form
from annotate.views.jobs import activity_of
from annotate.views.pages import study_page
from annotate.views.pipeline import cleaning_totals
from corpus.errors import InputError
from evaluation.cleaning import Deed

_ROWS = 25
_SHOWN_CHARACTERS = 241
_LINES = {"proposed": "doubtful_lines", "applied": "safe_lines"}
_LISTS = (*_LINES, "waiting", "decided")
_STEPS = {
    "confirm": actions.confirm_correction,
    "withdraw": actions.withdraw_confirmation,
    "undo": actions.undo_correction,
    "restore": actions.restore_correction,
}

for_cleaners = needs_role(Role.COORDINATOR, Role.ADJUDICATOR, reveals_answers=True)


class WordingForm(Form):
    # One phrase on each line. The action says what is wrong with them.
    wording = forms.CharField(required=False)

    @property
    def phrases(self) -> list[str]:
        if not self.is_valid():
            raise InputError("That cannot be read. Reload the page, and try again.")
        return str(self.cleaned_data["wording"]).splitlines()


@dataclass(frozen=True)
class Row:
    """A group of changes, with or without a verdict, or else an edit by hand."""

    group: ChangeGroup | None
    correction: Correction | None
    # The position and opening words of an item in which it occurs.
    example: tuple[int, str] | None

    @property
    def subject(self) -> ChangeGroup | Correction | None:
        return self.group or self.correction


def number_in(request: HttpRequest, name: str) -> int:
    given = request.GET.get(name, "")
    return int(given) if given.isdecimal() and len(given) < 10 else 0


def _rows(study: Study, pairs: Sequence[tuple[str, Correction | None]]) -> list[Row]:
    """For each key, with the correction to show if there is one."""
    first_item = study.change_places.filter(key=OuterRef("key")).order_by("position").values("item")[:1]
    groups = study.change_groups.filter(key__in=[key for key, _ in pairs]).annotate(first=Subquery(first_item))
    by_key = {group.key: group for group in groups}
    items = [by_key[key].first if key in by_key else (made.item_id if made else None) for key, made in pairs]
    texts = Item.objects.filter(pk__in=[*filter(None, items)]).values_list(
        "pk", "position", Left("text", _SHOWN_CHARACTERS)
    )
    examples: dict[object, tuple[int, str]] = {pk: (position, text) for pk, position, text in texts}
    return [Row(by_key.get(key), made, examples.get(item)) for (key, made), item in zip(pairs, items, strict=True)]


def _with_people(corrections: QuerySet[Correction]) -> QuerySet[Correction]:
    return corrections.select_related("made_by__user", "confirmed_by__user")


def _listed(request: HttpRequest, me: Member, show: str) -> tuple[list[Row], dict[str, int] | None]:
    """Some rows, and where the next begin. Deciding takes a row off its list, so numbered pages would skip some."""
    after = number_in(request, "after")
    if field := _LINES.get(show):
        groups = me.study.open_changes.filter(**{f"{field}__gt": 0})
        if lines := number_in(request, "lines"):
            groups = groups.filter(Q(**{f"{field}__lt": lines}) | Q(pk__gt=after), **{f"{field}__lte": lines})
        found = list(groups.order_by(f"-{field}", "pk").values_list("key", field, "pk")[: _ROWS + 1])
        more = {"lines": found[-2][1], "after": found[-2][2]} if found[_ROWS:] else None
        return _rows(me.study, [(key, None) for key, _, _ in found[:_ROWS]]), more
    if show == "waiting":
        corrections = me.study.unconfirmed_corrections.exclude(made_by=me).filter(pk__gt=after).order_by("pk")
    else:
        corrections = me.study.live_corrections.filter(**{"pk__lt": after} if after else {}).order_by("-pk")
    made = list(_with_people(corrections)[: _ROWS + 1])
    more = {"after": made[-2].pk} if made[_ROWS:] else None
    return _rows(me.study, [(correction.key, correction) for correction in made[:_ROWS]]), more


@require_safe
@for_cleaners
def cleaning(request: HttpRequest, me: Member) -> HttpResponse:
    activity, totals = activity_of(me.study, "cleaning"), cleaning_totals(me.study)
    show = request.GET.get("show", "")
    if show not in _LISTS:
        can_confirm = me.study.unconfirmed_corrections.exclude(made_by=me).exists()
        show = "proposed" if totals["proposals"] else "waiting" if can_confirm else "applied"
    rows, more = _listed(request, me, show)
    context = {
        # The progress note reloads the page when it ends, which would take the rows from under a cleaner's keys.
        "activity": None if rows else activity,
        "stale_items": activity.stale_items,
        "is_answered": me.study.fresh_consensus.exists(),
        "totals": totals,
        "show": show,
        "rows": rows,
        "more": more and urlencode({"show": show, **more}),
    }
    template = "cleaning/review.html#rows" if request.headers.get("HX-Request") else "cleaning/review.html"
    return study_page(request, me, template, "cleaning", **context)


@contextmanager
def noting_refusals(errors: list[str]) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        errors.append(str(error))


@require_POST
@for_cleaners
def review(request: HttpRequest, me: Member, group_id: int) -> HttpResponse:
    group, errors = get_object_or_404(me.study.change_groups, pk=group_id), list[str]()
    with noting_refusals(errors):
        if (deed := request.POST.get("deed")) not in (Deed.ACCEPT, Deed.REFUSE, Deed.REWORD):
            raise InputError("Accept, refuse or reword the change.")
        actions.review_change(by=me, group=group, deed=Deed(deed), wording=WordingForm.of(request).phrases)
    return _row(request, me, group.key, None, errors)


def take_step(request: HttpRequest, me: Member, correction: Correction) -> None:
    if (step := request.POST.get("step", "")) not in _STEPS:
        raise InputError("Confirm or undo the change.")
    _STEPS[step](by=me, correction=correction)


@require_POST
@for_cleaners
def revisit(request: HttpRequest, me: Member, correction_id: int) -> HttpResponse:
    correction, errors = get_object_or_404(me.study.corrections, pk=correction_id), list[str]()
    with noting_refusals(errors):
        take_step(request, me, correction)
    # One's own verdict is undone to give another. Anything else stays in view, so that it can be restored.
    is_over = correction.rule and (errors or correction.made_by_id == me.pk)
    return _row(request, me, correction.key, None if is_over else correction, errors)


def _row(request: HttpRequest, me: Member, key: str, shown: Correction | None, errors: list[str]) -> HttpResponse:
    [row] = _rows(me.study, [(key, shown or _with_people(me.study.live_corrections).filter(key=key).first())])
    context = {"me": me, "study": me.study, "row": row, "errors": errors, "totals": cleaning_totals(me.study)}
    return render(request, "cleaning/review.html#decided", context | {"typed": request.POST.get("wording")})
