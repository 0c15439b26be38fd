from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST, require_safe

from annotate.access import needs_role
from annotate.actions.jobs import start_run
from annotate.models import Member, Role
from annotate.rendering.marks import marked_text
from annotate.views.downloads import corpus_download
from annotate.views.jobs import activity_of
from annotate.views.pages import page_by_position, showing_refusals, study_page
from corpus.identifiers import linked_ids


@require_safe
@needs_role(Role.COORDINATOR)
def runs(request: HttpRequest, me: Member) -> HttpResponse:
    activity = activity_of(me.study, "runs")
    finished = me.study.runs.exclude(number=None).select_related("vocabulary__stored").order_by("-number")
    return study_page(request, me, "study/runs.html", "runs", runs=finished, activity=activity)


@require_POST
@needs_role(Role.COORDINATOR)
def start(request: HttpRequest, me: Member) -> HttpResponse:
    with showing_refusals(request):
        start_run(by=me, recognizer=request.POST.get("recognizer", ""))
    return redirect("runs", me.study_id)


@require_safe
@needs_role(Role.COORDINATOR)
def run(request: HttpRequest, me: Member, number: int) -> HttpResponse:
    chosen = get_object_or_404(me.study.runs, number=number)
    page, rows = page_by_position(request, chosen.rows.select_related("item"), chosen.item_count)
    vocabulary = chosen.vocabulary.opened if chosen.vocabulary else None
    shown = [
        (
            row.item,
            marked_text(row.item.text, row.mentions),
            {i: vocabulary and vocabulary.with_id(i) for mention in row.mentions for i in linked_ids(mention)},
        )
        for row in rows
    ]
    return study_page(request, me, "study/run.html", "runs", run=chosen, page=page, rows=shown)


@require_safe
@needs_role(Role.COORDINATOR)
def download(request: HttpRequest, me: Member, number: int, extension: str) -> StreamingHttpResponse:
    get_object_or_404(me.study.runs, number=number)
    return corpus_download(request, me.study, "run", number, extension)
