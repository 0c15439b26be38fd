"""Each item's gold as it stands."""

from django.db.models import Exists, OuterRef, Q
from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_safe

from annotate.access import needs_role
from annotate.models import Comment, Member, Role
from annotate.views.jobs import activity_of
from annotate.views.pages import page_of, study_page
from annotate.views.pipeline import consensus_totals

_FILTERS = {
    "all": ("All items", Q()),
    "disputed": ("With open disputes", Q(open_disputes__gt=0)),
    "alone": ("From one annotator", Q(voters=1)),
    "discussed": ("Discussed", Q(Exists(Comment.objects.filter(item=OuterRef("item"))))),
}


@require_safe
@needs_role(Role.ADJUDICATOR, reveals_answers=True)
def consensus(request: HttpRequest, me: Member) -> HttpResponse:
    activity = activity_of(me.study, "consensus")
    show = show if (show := request.GET.get("show", "")) in _FILTERS else "all"
    context = {
        "activity": activity,
        "totals": consensus_totals(me.study),
        "filters": {name: title for name, (title, _) in _FILTERS.items()},
        "show": show,
        "page": page_of(request, me.study.fresh_consensus.filter(_FILTERS[show][1]).select_related("item"), 25),
    }
    return study_page(request, me, "study/consensus.html", "consensus", **context)
