"""Running a recognizer over many texts, where one that makes it fail must neither stop the rest nor pass for empty."""

from collections.abc import Iterable, Iterator

from msgspec import Struct

from corpus.documents import Mention
from corpus.errors import InputError
from corpus.limits import ANSWER_MENTIONS
from corpus.traces import Trace, trace_of_mentions
from recognizers.interface import Explains, Recognizer

_LONGEST_CAUSE = 300


class Outcome(Struct, frozen=True, gc=False):
    # Before any adjustment.
    mentions: list[Mention] = []
    # Why the recognizer has no answer. This is never the same as finding nothing.
    failure: str = ""
    trace: Trace | None = None


def outcomes(recognizer: Recognizer, texts: Iterable[str], *, traced: bool = False) -> Iterator[Outcome]:
    """One for each text, in order."""
    for text in texts:
        try:
            mentions = recognizer.recognize(text)
            if len(mentions) > ANSWER_MENTIONS:
                raise InputError(f"it found {len(mentions):,} mentions, and an item may hold {ANSWER_MENTIONS:,}")
            outcome = Outcome(mentions, trace=_trace(recognizer, text, mentions) if traced else None)
        except Exception as error:
            cause = str(error) if isinstance(error, InputError) else f"{type(error).__name__}: {error}"
            outcome = failed(cause)
        yield outcome


def failed(cause: str) -> Outcome:
    printable = "".join(letter if letter.isprintable() else " " for letter in cause[:_LONGEST_CAUSE])
    return Outcome(failure=printable.strip(" .:") or "no cause was given")


def _trace(recognizer: Recognizer, text: str, mentions: list[Mention]) -> Trace:
    return recognizer.trace(text) if isinstance(recognizer, Explains) else trace_of_mentions(mentions)
