"""The report and its bundle."""

from base64 import b64encode
from hashlib import sha256

from csp.decorators import csp_update
from django.http import FileResponse, HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import redirect
from django.utils.http import content_disposition_header
from django.utils.text import slugify
from django.views.decorators.http import require_safe

from annotate.access import needs_role
from annotate.actions.reports import bundle_of, prepare_report, report_standing
from annotate.models import Job, Member, Role
from annotate.models.material import Choice
from annotate.rendering.methods import methods_section
from annotate.rendering.report import stylesheet, write_report
from annotate.rendering.writers.html import sections_html
from annotate.views.analyses.choosing import address, choice_in, results_page
from annotate.views.jobs import activity_of

_STYLE = f"'sha256-{b64encode(sha256(stylesheet().encode()).digest()).decode()}'"


def _stem(choice: Choice) -> str:
    return slugify(f"{choice.release.study.name} release {choice.release.number}")


@needs_role(Role.COORDINATOR, reveals_answers=True)
def overview(request: HttpRequest, me: Member) -> HttpResponse:
    choice = choice_in(request, me.study)
    context: dict[str, object] = {"title": "Report", "reads_runs": True}
    if not choice:
        return results_page(request, me, "results/report.html", "report", None, **context)
    if request.method == "POST":
        prepare_report(by=me, choice=choice)
        return redirect(address("report", choice))
    standing = report_standing(choice)
    bundle = bundle_of(choice, standing)
    if bundle and bundle.design:
        context |= {"bundle": bundle, "methods": sections_html([methods_section(bundle.design)]), "stem": _stem(choice)}
        context["vocabularies"] = {
            used.stored.name: used.stored.file.name in choice.licensed_files for used in choice.vocabularies
        }
    else:
        jobs = [bundle.job] if bundle else [one.job for one in standing.analyses.values() if not one.is_fresh]
        # The page follows one job at a time. One that failed is shown once the others have ended.
        job = min(filter(None, jobs), key=lambda job: job.state in Job.ABANDONED, default=None)
        activity = activity_of(me.study, "analyses", job.pk) if job else None
        if activity and not activity.is_busy and not activity.abandoned:
            return redirect(request.get_full_path())
        context |= {"activity": activity, "may_start": not activity or not activity.is_busy}
    return results_page(request, me, "results/report.html", "report", choice, **context)


@require_safe
@csp_update({"style-src": [_STYLE], "img-src": ["data:"]})
@needs_role(Role.COORDINATOR, reveals_answers=True)
def file(request: HttpRequest, me: Member, content: str) -> HttpResponseBase:
    """Only a fresh report or bundle is given out."""
    if not (choice := choice_in(request, me.study)):
        return redirect("report", me.study_id)
    standing = report_standing(choice)
    if not (bundle := bundle_of(choice, standing)) or not bundle.design:
        return redirect(address("report", choice))
    if content == "bundle":
        return FileResponse(bundle.file.open("rb"), as_attachment=True, filename=f"{_stem(choice)}.zip")
    saving = content_disposition_header("save" in request.GET, f"{_stem(choice)}.html")
    return HttpResponse(write_report(bundle.design, standing.results()), headers={"Content-Disposition": saving})
