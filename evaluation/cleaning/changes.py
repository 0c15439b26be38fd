"""The record of what was done to a typed line, by which rule or by whom."""

from collections.abc import Iterable
from enum import StrEnum

from msgspec import Struct

from corpus.documents import Answers, Mention
from corpus.words import phrase_key


class Deed(StrEnum):
    # Verdicts on a rule's change. To reword is to put other phrases in place of the rule's.
    ACCEPT = "accept"
    REFUSE = "refuse"
    REWORD = "reword"
    # Changes by hand. A merge is an edit into a phrasing that somebody else gave.
    EDIT = "edit"
    MERGE = "merge"


class Correction(Struct, frozen=True, omit_defaults=True):
    """A cleaner's word. It names what it is about by content, and so outlives any derived result."""

    # Later ones have higher ids.
    id: int
    deed: Deed
    after: list[str]
    by: str
    confirmed_by: str = ""
    # It changes nothing until a second person confirms it.
    waiting: bool = False
    in_one_item: bool = False


class Step(Struct, frozen=True, omit_defaults=True):
    """One change to one phrase, whether or not it was made."""

    # Empty for a change by hand.
    rule: str
    before: str
    # What the rule offered, or else what the cleaner wrote.
    after: list[str]
    applied: bool
    doubt: str = ""
    correction: Correction | None = None

    @property
    def key(self) -> str:
        """Equal for identical changes, which are reviewed together."""
        return change_key(self.rule, self.before, self.after) if self.rule else edit_key(self.before)

    @property
    def result(self) -> list[str]:
        verdict = self.correction
        return verdict.after if verdict and verdict.deed is Deed.REWORD and not verdict.waiting else self.after


class Change(Struct, frozen=True):
    """One annotator's line, with the rules and the people behind what became of it."""

    annotator: str
    typed: str
    cleaned: list[str]
    steps: list[Step]

    @property
    def rules(self) -> list[str]:
        """Those that changed the line, in the order in which they first did."""
        return list(dict.fromkeys(step.rule for step in self.steps if step.applied and step.rule))


def is_typed(mention: Mention) -> bool:
    """A marked or linked mention is not typed text, and stays as it is."""
    return not mention.spans and not mention.concepts


def change_key(rule: str, before: str, after: Iterable[str]) -> str:
    return "\n".join([rule, before, *after]).casefold()


def edit_key(phrase: str) -> str:
    """Phrases that vote together by their words are edited together, or an edit would split their votes."""
    return f"\n{phrase_key(phrase)}"


def change_keys(lines: Iterable[Change]) -> set[str]:
    """Those of every verdict that could alter these lines."""
    return {step.key for line in lines for step in line.steps if step.rule}


def edit_keys(lines: Iterable[Change], *cleaned: Answers) -> set[str]:
    """Those of every edit that could alter an item: one for each phrase on the way, and each at the end."""
    phrases = {step.before for line in lines for step in line.steps}
    phrases.update(
        mention.text for answers in cleaned for answer in answers.values() for mention in answer if is_typed(mention)
    )
    return set(map(edit_key, phrases))
