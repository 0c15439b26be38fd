from collections.abc import Mapping
from typing import TypeVar

T = TypeVar("T")


class InputError(Exception):
    """A mistake that the user can mend. The message is shown to them as it stands."""


def choose(table: Mapping[str, T], name: str, kind: str) -> T:
    """Look up a name that the user gave, or say which names would do."""
    try:
        return table[name.lower()]
    except KeyError:
        raise InputError(f"No {kind} is called {name!r}. Choose from: {', '.join(table)}.") from None


def excerpt(text: str, length: int = 60) -> str:
    """Quote a user's text in a message, however long it is."""
    return f"“{text}”" if len(text) <= length else f"“{text[:length]}…”"
