"""Saving an answer, going back to an earlier one, and asking for more."""

from django.db.models import QuerySet
from django.http import Http404
from rest_framework import serializers, status
from rest_framework.request import Request
from rest_framework.response import Response

from annotate.actions.answers import Save, StaleSaveError, save_answer
from annotate.actions.working import finish_item, has_work
from annotate.api.annotators import AnnotatorView
from annotate.models import Item
from annotate.models.prepared import prepared
from annotate.turns import answer_json, described, revision_json, turn_json
from corpus.errors import InputError

_LARGEST_COUNT = 2**31 - 1


class SaveSerializer(serializers.Serializer[Save]):
    typed = serializers.CharField(allow_blank=True, trim_whitespace=False)
    nothing_here = serializers.BooleanField(default=False)
    unsure = serializers.BooleanField(default=False)
    note = serializers.CharField(allow_blank=True, trim_whitespace=False, max_length=2000, default="")
    round = serializers.IntegerField(min_value=0, max_value=_LARGEST_COUNT, default=None)
    base = serializers.IntegerField(min_value=0, max_value=_LARGEST_COUNT)
    writer = serializers.CharField(max_length=40)
    sequence = serializers.IntegerField(min_value=1, max_value=_LARGEST_COUNT)
    active_ms = serializers.IntegerField(min_value=0, max_value=_LARGEST_COUNT, default=0)
    finish = serializers.ChoiceField(["submit", "skip"], default=None)


@prepared
def _item_at(study: int, position: int) -> QuerySet[Item]:
    return Item.objects.filter(study=study, position=position)


class AnswerView(AnnotatorView):
    def put(self, request: Request, member_id: int, position: int) -> Response:
        """With `finish`, the reply has the next item too."""
        me = self.annotator(member_id)
        if not 0 < position <= me.study.item_count:
            raise Http404
        [item] = _item_at(me.study_id, position)
        serializer = SaveSerializer(data=request.data)
        serializer.is_valid(raise_exception=True)
        finish, save = serializer.validated_data.pop("finish"), Save(**serializer.validated_data)
        try:
            if not finish:
                return Response(revision_json(save_answer(annotator=me, item=item, save=save)))
            finished = finish_item(annotator=me, item=item, save=save, skip=finish == "skip")
        except StaleSaveError as error:
            return Response(revision_json(error.latest), status.HTTP_409_CONFLICT)
        except InputError as error:
            return Response({"detail": str(error)}, status.HTTP_400_BAD_REQUEST)
        more = {
            "next": turn_json(me, finished.turn),
            "feedback": finished.feedback and described(me, finished.feedback),
        }
        return Response(revision_json(finished.revision) | more)

    def get(self, request: Request, member_id: int, position: int) -> Response:
        """Their own answer in this round or, with `?step=back` or `forward`, its neighbour. Position 0 is the end."""
        me = self.annotator(member_id)
        mine = me.answers.filter(round=me.study.current_round).select_related("item", "latest").order_by("pk")
        answer = mine.filter(item__position=position, item__study=me.study).first()
        if (step := request.query_params.get("step")) == "back":
            answer = (mine.filter(pk__lt=answer.pk) if answer else mine).last()
        elif step == "forward" and answer:
            answer = mine.filter(pk__gt=answer.pk).first()
        if answer is None:
            raise Http404
        return Response(answer_json(me, answer))


class WaitingView(AnnotatorView):
    def get(self, request: Request, member_id: int) -> Response:
        return Response({"waiting": has_work(self.annotator(member_id))})
