from django.http import Http404, HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_safe

from annotate.access import needs_role
from annotate.actions.jobs import start_release
from annotate.models import Member, Role
from annotate.views.downloads import corpus_download
from annotate.views.jobs import activity_of
from annotate.views.pages import showing_refusals, study_page
from annotate.views.pipeline import consensus_totals
from annotate.views.release_facts import facts_of

_CONTENTS = {"gold": "gold", "answers": "typed"}


@needs_role(Role.COORDINATOR)
def releases(request: HttpRequest, me: Member) -> HttpResponse:
    if request.method == "POST":
        with showing_refusals(request):
            start_release(by=me)
        return redirect("releases", me.study_id)
    activity = activity_of(me.study, "releases")
    frozen = list(me.study.finished_releases.select_related("vocabulary__stored", "started_by__user"))
    totals = consensus_totals(me.study)
    context = {
        "activity": activity,
        "releases": frozen,
        "facts": [(release, facts_of(release)) for release in frozen],
        "current": next((release for release in frozen if release.study_version == me.study.version), None),
        "totals": totals,
        "unanswered": me.study.item_count - totals["items"],
    }
    return study_page(request, me, "study/releases.html", "releases", **context)


@require_safe
@needs_role(Role.COORDINATOR, reveals_answers=True)
def download(request: HttpRequest, me: Member, number: int, content: str, extension: str) -> StreamingHttpResponse:
    get_object_or_404(me.study.releases, number=number)
    if content not in _CONTENTS:
        raise Http404
    return corpus_download(request, me.study, _CONTENTS[content], number, extension)
