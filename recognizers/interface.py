"""What a recognizer is, and what the pages and the command line need to know to offer one."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Protocol, runtime_checkable

from msgspec import Struct

from corpus.documents import Mention
from corpus.traces import Trace

_LONGEST_CAUSE = 300


class Recognizer(Protocol):
    def recognize(self, text: str) -> list[Mention]:
        """Every mention with its score, however low. The threshold is applied afterwards."""


@runtime_checkable
class Explains(Protocol):
    """Optional. Without it, a trace lists only the mentions."""

    def trace(self, text: str) -> Trace: ...


class Outcome(Struct, frozen=True, gc=False):
    # Before any adjustment.
    mentions: list[Mention] = []
    # Why the recognizer has no answer. This is never the same as finding nothing.
    failure: str = ""
    trace: Trace | None = None


def failed(cause: str) -> Outcome:
    printable = "".join(letter if letter.isprintable() else " " for letter in cause[:_LONGEST_CAUSE])
    return Outcome(failure=printable.strip(" .:") or "no cause was given")


@runtime_checkable
class Program(Protocol):
    """A recognizer that is slow to start, and so takes many texts at once. Each outcome has its trace."""

    def outcomes(self, texts: Iterable[str]) -> Iterator[Outcome]: ...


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
    # Of a `Program`, the environment variable that names it. It needs no vocabulary, and never runs in a request.
    program: str = ""
