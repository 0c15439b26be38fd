"""The survey's autosave."""

from django.shortcuts import get_object_or_404
from rest_framework import serializers, status
from rest_framework.request import Request
from rest_framework.response import Response

from annotate.actions.answers import Save, StaleSaveError, save_answer
from annotate.api.annotators import AnnotatorView
from annotate.models import Revision
from corpus.errors import InputError

_LARGEST_COUNT = 2**31 - 1


class SaveSerializer(serializers.Serializer[Save]):
    typed = serializers.CharField(allow_blank=True, trim_whitespace=False)
    nothing_here = serializers.BooleanField(default=False)
    base = serializers.IntegerField(min_value=0, max_value=_LARGEST_COUNT)
    writer = serializers.CharField(max_length=40)
    sequence = serializers.IntegerField(min_value=1, max_value=_LARGEST_COUNT)
    active_ms = serializers.IntegerField(min_value=0, max_value=_LARGEST_COUNT, default=0)


class AnswerView(AnnotatorView):
    def put(self, request: Request, member_id: int, position: int) -> Response:
        me = self.annotator(member_id)
        item = get_object_or_404(me.study.items.only("study"), position=position)
        serializer = SaveSerializer(data=request.data)
        serializer.is_valid(raise_exception=True)
        try:
            return Response(_as_json(save_answer(annotator=me, item=item, save=Save(**serializer.validated_data))))
        except StaleSaveError as error:
            return Response(_as_json(error.latest), status.HTTP_409_CONFLICT)
        except InputError as error:
            return Response({"detail": str(error)}, status.HTTP_400_BAD_REQUEST)


def _as_json(revision: Revision) -> dict[str, object]:
    return {"revision": revision.number, "typed": revision.typed, "nothing_here": revision.nothing_here}
