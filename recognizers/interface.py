"""What a recognizer is, and what the pages and the command line need to know to offer one."""

from collections.abc import Callable
from pathlib import Path
from typing import Protocol, runtime_checkable

from msgspec import Struct

from corpus.documents import Mention
from corpus.traces import Trace


class Recognizer(Protocol):
    def recognize(self, text: str) -> list[Mention]:
        """Every mention with its score, however low. The threshold is applied afterwards."""


@runtime_checkable
class Explains(Protocol):
    """Optional. Without it, a trace lists only the mentions."""

    def trace(self, text: str) -> Trace: ...


class Switch(Struct, frozen=True):
    """An option: a keyword argument in Python, a flag on the command line, and a box on the page."""

    name: str
    title: str
    help: str
    default: bool = False


class Method(Struct, frozen=True):
    """A kind of recognizer."""

    # It takes the vocabulary, then the path of its model if it has one, then each switch by name.
    make: Callable[..., Recognizer]
    summary: str
    switches: tuple[Switch, ...] = ()
    # The default of `Adjustments.threshold`.
    threshold: float = 0.0
    # Of a trained recognizer: whether a file is one of its models.
    claims_model: Callable[[Path], bool] | None = None
    # Where its name alone will not do.
    title: str = ""
