"""The answers that do not vote, which a release keeps so that agreement can be given by round and before exclusions."""

from collections import defaultdict
from collections.abc import Iterator

from msgspec.structs import replace

from annotate.actions.cleaning_index import clean_items
from annotate.actions.derivation import submitted_answers
from annotate.models import Answer, ReleaseItem, Study
from evaluation.material import GivenAnswer


def add_histories(study: Study, copies: list[ReleaseItem]) -> None:
    """Most items have one round's answers, all of which vote. For those, only the round is noted."""
    by_item = {copy.item_id: copy for copy in copies}
    rounds: defaultdict[int, list[int]] = defaultdict(list)
    for item, number in submitted_answers(by_item).order_by().values_list("item", "round__number"):
        rounds[item].append(number)
    eventful = {}
    for item, copy in by_item.items():
        copy.round = max(rounds[item], default=1)
        if rounds[item] != [copy.round] * len(copy.derived.typed) or copy.derived.independent is not None:
            eventful[item] = copy
    histories: dict[int, list[GivenAnswer]] = {item: [] for item in eventful}
    for answer in submitted_answers(eventful).select_related("submitted", "before_feedback", "annotator", "round"):
        histories[answer.item_id] += _given(answer)
    typed = [(eventful[i].item, {str(n): given.typed for n, given in enumerate(own)}) for i, own in histories.items()]
    for (item, history), cleaned in zip(histories.items(), clean_items(study, typed), strict=True):
        eventful[item].history = [
            given if mentions == given.typed else replace(given, cleaned=mentions)
            for given, mentions in zip(history, cleaned.answers.values(), strict=True)
        ]


def _given(answer: Answer) -> Iterator[GivenAnswer]:
    who, excluded = answer.annotator.pseudonym, bool(answer.annotator.exclusion_reason)
    for revision in dict.fromkeys((answer.independent, answer.submitted)):
        if revision:
            yield GivenAnswer(who, answer.round.number, revision.mentions, None, excluded, revision.informed)
