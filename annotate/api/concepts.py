"""An annotator's search of the study's vocabulary."""

import msgspec
from rest_framework.exceptions import PermissionDenied
from rest_framework.request import Request
from rest_framework.response import Response

from annotate.api.annotators import AnnotatorView
from vocabulary.search import search


class ConceptsView(AnnotatorView):
    def get(self, request: Request, member_id: int) -> Response:
        me = self.annotator(member_id)
        if (current := me.study.vocabulary) is None:
            return Response([])
        if current.stored.licensed and me.user_id is None:
            raise PermissionDenied("This vocabulary is licensed, and so is closed to guests.")
        return Response(msgspec.to_builtins(search(current.opened, request.query_params.get("q", ""))))
