from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_safe

from annotate.access import needs_role
from annotate.models import Member, Role, StudyVocabulary, VocabularyMove
from annotate.views.jobs import activity_of
from annotate.views.pages import study_page
from vocabulary.concepts import Concept
from vocabulary.search import search


def vocabulary_or_404(me: Member) -> StudyVocabulary:
    if me.study.vocabulary is None:
        raise Http404
    return me.study.vocabulary


def concept_or_404(request: HttpRequest, me: Member) -> Concept:
    # An id may hold any character, so it is in the query and not in the path.
    if concept := vocabulary_or_404(me).opened.with_id(request.GET.get("id", "")):
        return concept
    raise Http404


def _listing(request: HttpRequest, current: StudyVocabulary, parent: Concept | None) -> dict[str, object]:
    from vocabulary import hierarchy

    numbers = hierarchy.children(current.opened, parent) if parent else hierarchy.tops(current.opened)
    page = Paginator(numbers, 100).get_page(request.GET.get("page"))
    rows = sorted(hierarchy.numbered(current.opened, page), key=lambda row: (not row[1], row[0].name.casefold()))
    return {"page": page, "rows": rows, "size": hierarchy.size(current.opened)}


@require_safe
@needs_role(Role.COORDINATOR, Role.ADJUDICATOR)
def browse(request: HttpRequest, me: Member) -> HttpResponse:
    context: dict[str, object] = {"query": (query := request.GET.get("q", "").strip())}
    if me.is_coordinator:
        context["activity"] = activity = activity_of(me.study, "vocabulary")
        context["move"] = VocabularyMove.objects.filter(study=me.study).select_related("stored").first()
        if not me.study.vocabulary and not activity.is_busy:
            return redirect("add_vocabulary", me.study_id)
    if current := me.study.vocabulary:
        context |= {"hits": search(current.opened, query)} if query else _listing(request, current, None)
    if request.headers.get("HX-Target") == "found":
        return render(request, "vocabulary/browse.html#found", context | {"study": me.study})
    return study_page(request, me, "vocabulary/browse.html", "vocabulary", **context)


@require_safe
@needs_role(Role.COORDINATOR, Role.ADJUDICATOR)
def concept(request: HttpRequest, me: Member) -> HttpResponse:
    shown, current = concept_or_404(request, me), vocabulary_or_404(me)
    vocabulary = current.opened
    related = {
        "Parents": shown.parents,
        "Replaced by": shown.replaced_by,
        "Counts as one with": [other for other in vocabulary.clusters.get(shown.id, ()) if other != shown.id],
    }
    context = {
        "concept": shown,
        "types": vocabulary.type_names(shown),
        "is_outside": not vocabulary.includes(shown.id),
        "related": {kind: [(i, vocabulary.with_id(i)) for i in ids] for kind, ids in related.items() if ids},
    }
    return study_page(
        request, me, "vocabulary/concept.html", "vocabulary", **context, **_listing(request, current, shown)
    )
