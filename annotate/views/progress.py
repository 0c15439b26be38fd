"""How the round is going: what is left, how long it takes, and what needs a coordinator's eye."""

from statistics import mean, median

from django.db.models import Avg, Count, F, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST, require_safe

from annotate.access import needs_role
from annotate.actions.answers import resolve_note
from annotate.models import Answer, Member, Role, Round
from annotate.models.rounds import PRACTICE_ROUND
from annotate.views.pages import study_page
from evaluation.conduct import warning_signs

# Of each annotator's latest answers. It keeps the page as quick in a large study as in a small one.
_SAMPLED = 50
_MOST_ANNOTATORS = 100


def _planned_answers(current: Round, annotators: int) -> int:
    size = current.size_without_practice
    return size * current.overlap + size * current.doubled // 100 if current.overlap else size * annotators


@require_safe
@needs_role(Role.COORDINATOR, reveals_answers=True)
def progress(request: HttpRequest, me: Member) -> HttpResponse:
    study, current = me.study, me.study.current_round
    annotators = study.members.filter(annotator_number__isnull=False, exclusion_reason="", imported_as="")
    rows, times = [], []
    for member in annotators.order_by("annotator_number")[:_MOST_ANNOTATORS]:
        given = member.answers.filter(round=current).exclude(holds=Answer.Holds.EMPTY)
        sample = list(given.select_related("item", "latest").order_by("-pk")[:_SAMPLED])
        spent = [answer.active_ms for answer in sample if answer.active_ms]
        signs = warning_signs(
            [(a.item.text[:5000], a.latest.mentions) for a in sample if a.latest], study.open_vocabulary()
        )
        rows.append({"member": member, "typical_ms": round(median(spent)) if spent else None, "signs": signs})
        times += spent

    answers = current.answers.filter(annotator__in=annotators)
    done = Q(submitted__isnull=False) if study.uses_queue(current) else ~Q(holds=Answer.Holds.EMPTY)
    counts = answers.aggregate(done=Count("pk", filter=done), skipped=Count("pk", filter=Q(state=Answer.State.SKIPPED)))
    planned = _planned_answers(current, annotators.count())
    left = max(planned - counts["done"] - (0 if current.overlap else counts["skipped"]), 0)
    lately = answers.order_by("-pk").values("pk")[:2000]
    slowest = (
        Answer.objects.filter(pk__in=lately, active_ms__gt=0)
        .values("item__key", "item__text")
        .annotate(ms=Avg("active_ms"))
    )
    notes = Answer.objects.filter(round__study=study, round__number__gt=PRACTICE_ROUND, needs_reply=True)
    context = {
        **counts,
        "round": current,
        "planned": planned,
        "left": left,
        "needed_ms": round(left * mean(times)) if times else None,
        "rows": rows,
        "slowest": slowest.order_by(F("ms").desc())[:10],
        "notes": notes.select_related("item", "latest", "annotator").order_by("pk")[:100],
    }
    return study_page(request, me, "study/progress.html", "people", **context)


@require_POST
@needs_role(Role.COORDINATOR, reveals_answers=True)
def resolve(request: HttpRequest, me: Member, answer_id: int) -> HttpResponse:
    resolve_note(answer=get_object_or_404(Answer, pk=answer_id, round__study=me.study))
    return redirect("progress", me.study_id)
