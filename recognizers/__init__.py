"""Text in, mentions out. A new recognizer is a module here and a line in `RECOGNIZERS`."""

from collections.abc import Callable
from typing import Protocol

from corpus.documents import Mention
from corpus.errors import choose
from recognizers.dictionary import Dictionary
from recognizers.mapper import Mapper
from vocabulary.lookup import Vocabulary


class Recognizer(Protocol):
    def recognize(self, text: str) -> list[Mention]: ...


RECOGNIZERS: dict[str, Callable[[Vocabulary], Recognizer]] = {"dictionary": Dictionary, "mapper": Mapper}


def make_recognizer(name: str, vocabulary: Vocabulary) -> Recognizer:
    return choose(RECOGNIZERS, name, "recognizer")(vocabulary)
