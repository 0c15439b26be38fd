from collections import Counter
from collections.abc import Iterator
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404, redirect
from django.utils.text import slugify
from django.views.decorators.http import require_safe

from annotate.access import needs_role
from annotate.models import Member, Role, Run, RunItem, Study
from annotate.models.batches import in_batches
from annotate.rendering.explanations import links_of
from annotate.rendering.marks import marked_text
from annotate.views.downloads import corpus_download, download_of
from annotate.views.jobs import activity_of
from annotate.views.pages import page_by_position, page_of, showing_refusals, study_page
from annotate.views.runs.explaining import LONGEST_TRIAL
from corpus.documents import Document
from corpus.formats.metamap import writing as metamap
from recognizers import offered
from vocabulary.adjustments import Adjuster

# Of each item in a list. Its own page has the rest.
_CHARACTERS_SHOWN = 3000
_MENTIONS_SHOWN = 100


@require_safe
@needs_role(Role.COORDINATOR)
def runs(request: HttpRequest, me: Member) -> HttpResponse:
    activity = activity_of(me.study, "runs")
    finished = me.study.finished_runs.select_related("vocabulary__stored", "based_on")
    untrained = {name: method for name, method in offered().items() if not method.claims_model}
    ready = {name: method for name, method in untrained.items() if me.study.vocabulary or method.program}
    return study_page(request, me, "runs/runs.html", "runs", runs=finished, activity=activity, methods=ready)


@require_safe
@needs_role(Role.COORDINATOR)
def run(request: HttpRequest, me: Member, number: int) -> HttpResponse:
    chosen = get_object_or_404(me.study.runs, number=number)
    rows, adjuster = chosen.rows.select_related("item").defer("trace"), chosen.make_adjuster()
    if only_failed := request.GET.get("show") == "failed":
        page = page_of(request, rows.exclude(failure="").order_by("position"))
        context = {"page": page, "rows": [_shown(chosen, row, adjuster) for row in page]}
    else:
        numbers, on_page = page_by_position(request, rows, chosen.item_count)
        context = {"page": numbers, "rows": [_shown(chosen, row, adjuster) for row in on_page]}
    trying = {"can_try": chosen.can_be_tried, "longest_trial": LONGEST_TRIAL}
    return study_page(request, me, "runs/run.html", "runs", run=chosen, only_failed=only_failed, **trying, **context)


def _shown(run: Run, row: RunItem, adjuster: Adjuster) -> dict[str, object]:
    text, found = row.item.text[:_CHARACTERS_SHOWN], row.unadjusted or row.mentions
    within = [mention for mention in found if all(end <= len(text) for _, end in mention.spans)][:_MENTIONS_SHOWN]
    return {
        "item": row.item,
        "failure": row.failure,
        "marked": marked_text(text, adjuster.passing(within)),
        "links": links_of(within, adjuster, run.open_vocabulary()),
        "is_cut": len(text) < len(row.item.text) or len(within) < len(found),
    }


@require_safe
@needs_role(Role.COORDINATOR)
def download(request: HttpRequest, me: Member, number: int, extension: str) -> HttpResponseBase:
    if get_object_or_404(me.study.runs, number=number).failed_count and extension == "csv":
        messages.error(request, "CSV cannot say that the recognizer failed on an item. Take JSON Lines.")
        return redirect("run", me.study_id, number)
    return corpus_download(request, me.study, "run", number, extension)


@require_safe
@needs_role(Role.COORDINATOR)
def metamap_input(request: HttpRequest, me: Member) -> HttpResponseBase:
    with showing_refusals(request):
        # A refusal must come before the first byte.
        for (key,) in _of_items(me.study, "key"):
            metamap.check_id(key)
        documents = (Document(*values) for values in _of_items(me.study, "key", "text"))
        return download_of(metamap.write(documents, Counter()), f"{slugify(me.study.name)}-metamap.txt", "text/plain")
    return redirect("runs", me.study_id)


def _of_items(study: Study, *fields: str) -> Iterator[tuple[Any, ...]]:
    rows = study.items.values_list(*fields, "position", named=True)
    return (row[:-1] for batch in in_batches(rows, 2000) for row in batch)
