"""The progress of a page's jobs, which polls until they end and then reloads the page."""

from dataclasses import dataclass

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_POST, require_safe
from django_htmx.http import HttpResponseClientRefresh

from annotate.access import needs_role
from annotate.actions.jobs import cancel_job
from annotate.models import Heartbeat, Import, Job, Member, Role, Study
from annotate.views.pages import number_in

_K = Job.Kind
_WATCHED = {
    "study": (_K.IMPORT, _K.COMPILE, _K.REFRESH, _K.FREEZE, _K.RUN),
    "texts": (_K.IMPORT, _K.FETCH),
    "exports": (_K.EXPORT,),
    "cleaning": (_K.REFRESH,),
    "consensus": (_K.REFRESH,),
    "rule": (_K.REFRESH, _K.COMPARE),
    "adjudication": (_K.REFRESH,),
    "consistency": (_K.CHECK,),
    "comparison": (_K.COMPARE_RELEASES,),
    "releases": (_K.REFRESH, _K.FREEZE),
    "vocabulary": (_K.COMPILE,),
    "runs": (_K.COMPILE, _K.TRAIN, _K.RUN),
    "analyses": (_K.FREEZE, _K.ANALYSE, _K.BUNDLE),
}


@dataclass(frozen=True)
class Activity:
    section: str
    active: list[Job]
    # Items whose votes are yet to be counted, whether or not a job for them exists yet.
    stale_items: int
    # The latest job of each kind, where it failed or was cancelled.
    abandoned: list[Job]
    worker_alive: bool
    # The upload of a failed import, for another try with other columns.
    retry_upload: int | None = None
    # The gold stays in view meanwhile, so the page does not wait for this.
    awaits_fit: bool = False
    # The one job that the page waits for, where others of its kind are no concern of it.
    only: int | None = None

    @property
    def is_busy(self) -> bool:
        return bool(self.active or self.stale_items)


def activity_of(study: Study, section: str, only: int | None = None) -> Activity:
    """Call this before reading what the jobs produce. A job that ends in between then still reloads the page."""
    jobs = study.jobs.order_by("pk") if only is None else study.jobs.filter(pk=only)
    kinds = (*_WATCHED[section], _K.FIT) if study.awaits_fit and _K.REFRESH in _WATCHED[section] else _WATCHED[section]
    active = list(jobs.filter(kind__in=_WATCHED[section], state__in=Job.ACTIVE).exclude(kind=_K.REFRESH))
    latest = [job for kind in kinds if (job := jobs.filter(kind=kind).last())]
    abandoned = [job for job in latest if job.state in Job.ABANDONED]
    study.refresh_from_db()
    return Activity(
        section,
        active,
        study.stale_consensus.count() if _K.REFRESH in _WATCHED[section] else 0,
        abandoned,
        Heartbeat.alive().exists(),
        Import.objects.filter(job__in=abandoned).values_list("upload", flat=True).first(),
        study.awaits_fit and _K.REFRESH in _WATCHED[section],
        only,
    )


@require_safe
@needs_role(Role.COORDINATOR, Role.ADJUDICATOR)
def activity(request: HttpRequest, me: Member) -> HttpResponse:
    section = request.GET.get("section", "study" if me.is_coordinator else "consensus")
    if section not in _WATCHED or not (me.is_coordinator or _WATCHED[section] in ((_K.REFRESH,), (_K.CHECK,))):
        raise Http404
    current = activity_of(me.study, section, number_in(request, "only"))
    if not current.is_busy:
        return HttpResponseClientRefresh()
    return render(request, "parts/activity.html", {"study": me.study, "activity": current})


@require_POST
@needs_role(Role.COORDINATOR)
def cancel(request: HttpRequest, me: Member, job_id: int) -> HttpResponse:
    cancel_job(job=get_object_or_404(me.study.jobs, pk=job_id, parent=None))
    return HttpResponseClientRefresh()
