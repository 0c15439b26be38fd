from django.http import Http404, HttpRequest, StreamingHttpResponse
from django.utils.text import slugify
from django.views.decorators.http import require_safe

from annotate.access import needs_role
from annotate.actions.analyses import standing_of
from annotate.models import Member, Role
from annotate.models.material import setting_of
from annotate.rendering.blocks import Sentence
from annotate.rendering.writers.files import files_of
from annotate.views.analyses.choosing import analysis_named, choice_in
from annotate.views.downloads import download_of


@require_safe
@needs_role(Role.COORDINATOR, reveals_answers=True)
def block(request: HttpRequest, me: Member, analysis: str, extension: str) -> StreamingHttpResponse:
    """The table or chart that `name` names."""
    shown, choice, name = analysis_named(analysis), choice_in(request, me.study), request.GET.get("name")
    standing = choice and standing_of(analysis, choice, setting_of(choice))
    if not choice or not standing or not standing.result:
        raise Http404
    for section in shown.sections(shown.decode(standing.result.content)):
        for found in (one for one in section.blocks if not isinstance(one, Sentence) and one.name == name):
            if file := files_of(found).get(extension):
                stem = f"{me.study.name} release {choice.release.number} {analysis} {name}"
                stem += "" if standing.is_fresh else " out of date"
                return download_of([file.write(found).encode()], f"{slugify(stem)}.{extension}", file.media_type)
    raise Http404
