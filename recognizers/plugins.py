"""Recognizers that other packages add. A package is imported only when its recognizer is used."""

from functools import cache, partial
from typing import TYPE_CHECKING

import msgspec

from corpus.documents import Mention
from corpus.errors import InputError
from corpus.offsets import fitted
from corpus.traces import Trace, trace_of_mentions
from recognizers.interface import Explains, Method, Recognizer
from vocabulary.lookup import Vocabulary

if TYPE_CHECKING:
    from importlib.metadata import EntryPoint

GROUP = "goldsmith.recognizers"


@cache
def plugged_in() -> dict[str, Method]:
    from importlib.metadata import entry_points

    return {
        entry.name.lower(): Method(partial(_Checked, entry), f"Added by the Python module {entry.module}.")
        for entry in entry_points(group=GROUP)
    }


class _Checked:
    """Nothing is stored that could not be read back, and no span that does not fit its text."""

    def __init__(self, entry: "EntryPoint", vocabulary: Vocabulary) -> None:
        try:
            self._recognizer: Recognizer = entry.load()(vocabulary)
        except Exception as error:
            raise InputError(f"The {entry.name} recognizer ({entry.value}) could not start: {error!r}.") from error

    def recognize(self, text: str) -> list[Mention]:
        found = msgspec.json.decode(msgspec.json.encode(list(self._recognizer.recognize(text))), type=list[Mention])
        if not all(mention.score is None or 0 <= mention.score <= 1 for mention in found):
            raise InputError("a score must lie between 0 and 1")
        if not all(mention.text or mention.spans or mention.concepts for mention in found):
            raise InputError("a mention needs a text, spans or concepts")
        return [fitted(mention, text) if mention.spans else mention for mention in found]

    def trace(self, text: str) -> Trace:
        own = self._recognizer
        return own.trace(text) if isinstance(own, Explains) else trace_of_mentions(self.recognize(text))
