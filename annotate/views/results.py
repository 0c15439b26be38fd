from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse

from annotate.access import needs_role
from annotate.actions.jobs import start_report
from annotate.models import Member, Report, Role
from annotate.rendering.charts import averages_chart, item_chart
from annotate.rendering.tables import agreement_matrix, score_rows
from annotate.views.jobs import activity_of
from annotate.views.pages import page_of, study_page
from evaluation.scores import LEVELS

_STRICTER = {"span": "With the same boundaries", "linked": "Overlapping, with the same concept"}

# Each count on a report's rows, and the items that it opens.
_FILTERS = {
    "exact": "with an exact match",
    "partial": "with a partial match",
    "missed": "with a missed concept",
    "unmatched": "with a found concept that is not in the gold",
}


@needs_role(Role.COORDINATOR, reveals_answers=True)
def results(request: HttpRequest, me: Member) -> HttpResponse:
    activity = activity_of(me.study, "results")
    releases = {str(r.number): r for r in me.study.finished_releases}
    runs = {str(r.number): r for r in me.study.finished_runs}
    release = releases.get(request.GET.get("release", ""), next(iter(releases.values()), None))
    run = runs.get(request.GET.get("run", ""), next(iter(runs.values()), None))
    if release and request.method == "POST":
        start_report(by=me, release=release, run=run)
        return redirect(reverse("results", args=[me.study_id], query=request.GET))
    report = release and release.reports.filter(run=run).exclude(finished_at=None).first()
    context = {
        "activity": activity,
        "releases": releases,
        "runs": runs,
        "release": release,
        "run": run,
        "report": report,
    }
    return study_page(
        request, me, "study/results.html", "results", **context, **(_figures(request, report) if report else {})
    )


def _figures(request: HttpRequest, report: Report) -> dict[str, object]:
    levels = report.figures.agreement
    # People who marked spans are compared by those, as in the 2009 study.
    level = "phrase" if levels["overlap"].undefined else "overlap"
    agreement = levels[level]
    context: dict[str, object] = {
        "agreement": agreement,
        "by_spans": level == "overlap",
        "stricter": {
            words: levels[name].pairwise_f1 for name, words in _STRICTER.items() if not levels[name].undefined
        },
        "matrix": agreement_matrix(agreement, report.release.summary.annotators),
    }
    if not report.figures.scores:
        return context
    exact, partial = report.figures.scores["exact"], report.figures.scores["partial"]
    show = request.GET.get("show", "")
    rows = report.rows.filter(**{f"{show}__gt": 0} if show in _FILTERS else {})
    page = page_of(request, rows.select_related("item").order_by("position"), 100)
    scored = [(row.position, row.item.text, row.score) for row in page]
    return context | {
        "exact": exact,
        "partial": partial,
        "partly_matched": partial.counts.gold_matched - exact.counts.gold_matched,
        "missed": partial.counts.gold - partial.counts.gold_matched,
        "unmatched": partial.counts.found - partial.counts.found_matched,
        "unscored": report.release.summary.items - report.figures.scored_items - report.figures.failed_items,
        "score_rows": score_rows(exact, partial),
        "other_levels": {
            name: score for name, score in report.figures.scores.items() if LEVELS[name] and not score.undefined
        },
        "averages": averages_chart(exact, partial),
        "item_charts": {"Recall": item_chart(scored, "recall"), "Weak precision": item_chart(scored, "weak_precision")},
        "page": page,
        "filter": _FILTERS.get(show),
    }
