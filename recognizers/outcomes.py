"""Running a recognizer over many texts, where one that makes it fail must neither stop the rest nor pass for empty."""

from collections.abc import Iterable, Iterator

from corpus.documents import Mention
from corpus.errors import InputError
from corpus.limits import ANSWER_MENTIONS
from corpus.traces import Trace, trace_of_mentions
from recognizers.interface import Explains, Outcome, Program, Recognizer, failed


def outcomes(recognizer: Recognizer, texts: Iterable[str], *, traced: bool = False) -> Iterator[Outcome]:
    """One for each text, in order."""
    own = (
        recognizer.outcomes(texts)
        if isinstance(recognizer, Program)
        else (_outcome(recognizer, text, traced) for text in texts)
    )
    for outcome in own:
        found = len(outcome.mentions)
        yield (
            outcome
            if found <= ANSWER_MENTIONS
            else failed(f"it found {found:,} mentions, and the limit is {ANSWER_MENTIONS:,}")
        )


def _outcome(recognizer: Recognizer, text: str, traced: bool) -> Outcome:
    try:
        mentions = recognizer.recognize(text)
        return Outcome(mentions, trace=_trace(recognizer, text, mentions) if traced else None)
    except Exception as error:
        return failed(str(error) if isinstance(error, InputError) else f"{type(error).__name__}: {error}")


def _trace(recognizer: Recognizer, text: str, mentions: list[Mention]) -> Trace:
    return recognizer.trace(text) if isinstance(recognizer, Explains) else trace_of_mentions(mentions)
