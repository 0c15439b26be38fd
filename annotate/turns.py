"""The item that the workbench is to show, as JSON. It holds nothing of anyone else's."""

from typing import Any

from annotate.actions.working import Turn
from annotate.models import Answer, Member, Revision
from annotate.rendering.mentions import concept_names, mention_details
from corpus.documents import Mention
from evaluation.differences import Differences


def revision_json(revision: Revision | None) -> dict[str, Any]:
    shown = revision or Revision(number=0, nothing_here=False)
    fields = ("typed", "nothing_here", "unsure", "note")
    return {"revision": shown.number, **{field: getattr(shown, field) for field in fields}}


def _names(me: Member, mentions: list[Mention]) -> dict[str, str]:
    return concept_names(mentions, me.study.open_vocabulary()) if mentions and me.may_read_vocabulary else {}


def answer_json(me: Member, answer: Answer) -> dict[str, Any]:
    return revision_json(answer.latest) | {
        "position": answer.item.position,
        "text": answer.item.text,
        "state": answer.state,
        "votes": answer.submitted_id is not None,
        "names": _names(me, answer.latest.mentions if answer.latest else []),
    }


def turn_json(me: Member, turn: Turn) -> dict[str, Any]:
    return {
        "item": turn.answer and answer_json(me, turn.answer),
        "done": turn.done,
        "practice": turn.is_practice,
        "failed_with": turn.failed_with,
        "guideline": me.study.guideline_number,
    }


def described(me: Member, found: Differences) -> dict[str, list[str]]:
    sides = {"agreed": found.agreed, "missed": found.missed, "extra": found.extra}
    names = _names(me, [mention for side in sides.values() for mention in side])

    def describe(mention: Mention) -> str:
        details = mention_details(mention, names)
        return f"{mention.text} ({details})" if details else mention.text

    return {side: list(map(describe, mentions)) for side, mentions in sides.items()}
