"""Taking each typed line through the rules and the cleaners' corrections."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from corpus.documents import Answers
from evaluation.cleaning.changes import Change, Correction, Deed, Step, change_key, edit_key, is_typed
from evaluation.cleaning.context import Context, Offer
from evaluation.cleaning.rules import RULES, rules_without
from vocabulary.lookup import Vocabulary

# By `Step.key`, oldest first.
Corrections = Mapping[str, Sequence[Correction]]


class Cleaned(NamedTuple):
    answers: Answers
    changes: list[Change]
    # The lines that stay as typed, although a change was proposed, refused or is waiting to be confirmed.
    held: list[Change]

    @property
    def steps(self) -> Iterator[Step]:
        return (step for line in (*self.changes, *self.held) for step in line.steps)


class Cleaner:
    def __init__(self, vocabulary: Vocabulary | None, switched_off: Collection[str] = ()) -> None:
        self._vocabulary = vocabulary
        self._rules = [(name, RULES[name].offer) for name in rules_without(switched_off)]

    def clean(self, text: str, answers: Answers, corrections: Corrections | None = None) -> Cleaned:
        """A line's result depends on the item and the corrections, and never on anyone else's answer."""
        context = Context(text, self._vocabulary)
        result = Cleaned({}, [], [])
        known: dict[str, tuple[list[str], list[Step]]] = {}
        for annotator, mentions in answers.items():
            answer = result.answers[annotator] = []
            for mention in mentions:
                if not is_typed(mention):
                    answer.append(mention)
                    continue
                if mention.text not in known:
                    known[mention.text] = self._clean_line(mention.text, context, corrections or {})
                phrases, steps = known[mention.text]
                if not steps:
                    answer.append(mention)
                    continue
                answer += [replace(mention, text=phrase) for phrase in phrases]
                lines = result.changes if any(step.applied for step in steps) else result.held
                lines.append(Change(annotator, mention.text, phrases, steps))
        return result

    def _clean_line(self, typed: str, context: Context, corrections: Corrections) -> tuple[list[str], list[Step]]:
        cleaned: list[str] = []
        steps: list[Step] = []
        # Each phrase comes with the rules that were refused on the way to it, and the last correction that wrote it.
        waiting: list[tuple[str, tuple[str, ...], int]] = [(typed, (), 0)]
        while waiting:
            phrase, refused, written_by = waiting.pop()
            tried = list(_edits(phrase, written_by, corrections)) if corrections else []
            # No rule changes what a person wrote.
            if not written_by and not (tried and tried[-1].applied):
                tried += self._offers(phrase, refused, context, corrections)
            steps += tried
            if not tried or not (last := tried[-1]).applied:
                cleaned.append(phrase)
                continue
            refused += tuple(step.rule for step in tried[:-1])
            if last.correction and not last.correction.waiting and last.correction.deed is not Deed.ACCEPT:
                written_by = last.correction.id
            waiting += [(part, refused, written_by) for part in reversed(last.result)]
        return cleaned, steps

    def _offers(self, phrase: str, refused: tuple[str, ...], context: Context, corrections: Corrections) -> list[Step]:
        """Up to the first change that is made, or the first open question. Safe changes come before doubtful ones."""
        steps = []
        for name, offer in self._safe_first(phrase, refused, context):
            verdicts = corrections and corrections.get(change_key(name, phrase, offer.phrases))
            verdict = verdicts[-1] if verdicts else None
            is_refused = verdict is not None and not verdict.waiting and verdict.deed is Deed.REFUSE
            applied = not is_refused if verdict and not verdict.waiting else not offer.doubt
            steps.append(Step(name, phrase, offer.phrases, applied, offer.doubt, verdict))
            if not is_refused:
                break
        return steps

    def _safe_first(self, phrase: str, refused: tuple[str, ...], context: Context) -> Iterator[tuple[str, Offer]]:
        doubtful = []
        for name, rule in self._rules:
            if name not in refused and (offer := rule(phrase, context)):
                if offer.doubt:
                    doubtful.append((name, offer))
                else:
                    yield name, offer
        yield from doubtful


def _edits(phrase: str, written_by: int, corrections: Corrections) -> Iterator[Step]:
    """An edit never reaches what a later one wrote. So they cannot loop, and one item can be an exception."""
    for edit in corrections.get(edit_key(phrase), ()):
        if edit.id > written_by:
            yield Step("", phrase, edit.after, not edit.waiting, correction=edit)
            if not edit.waiting:
                return
