"""An annotator's search of the study's vocabulary."""

import msgspec
from msgspec.structs import replace
from rest_framework.exceptions import PermissionDenied
from rest_framework.request import Request
from rest_framework.response import Response

from annotate.api.annotators import AnnotatorView
from annotate.models import Study
from vocabulary.search import search


class ConceptsView(AnnotatorView):
    def get(self, request: Request, member_id: int) -> Response:
        """`first` is the id that they chose for the same words before."""
        me = self.annotator(member_id)
        study = me.study
        # A list study's annotators use their own words, unless it has chosen completion.
        if not me.may_read_vocabulary or not (study.task == Study.Task.SPAN or study.completes):
            raise PermissionDenied("The study has no vocabulary that is open to you.")
        vocabulary, earlier = study.open_vocabulary(), request.query_params.get("first", "")
        assert vocabulary is not None
        hits = search(vocabulary, earlier, 1) if earlier and vocabulary.with_id(earlier) else []
        hits = [replace(hit, matched=hit.name) for hit in hits if hit.id == vocabulary.current_id(earlier)]
        hits += [
            hit for hit in search(vocabulary, request.query_params.get("q", "")) if not hits or hit.id != hits[0].id
        ]
        return Response(msgspec.to_builtins(hits))
