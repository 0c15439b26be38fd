"""Signs that an annotator is doing another task, like the two whom the 2003 study excluded. A person judges."""

from collections.abc import Sequence

from corpus.documents import Mention
from corpus.words import name_key
from evaluation.cleaning.word_classes import PREPOSITIONS
from vocabulary.lookup import Vocabulary

_FEWEST_ANSWERS = 5
_SMALL_WORDS = PREPOSITIONS | {"a", "an", "the", "and", "or"}


def _stems(text: str) -> set[str]:
    return {word[:5] for word in name_key(text).split() if word not in _SMALL_WORDS}


def _restates(mention: Mention, item: set[str]) -> bool:
    words = _stems(mention.text)
    # No concept is that long, but a short query may well be one concept.
    return len(item) >= 4 and len(words) >= max(0.7 * min(len(item), 12), 4)


def _is_foreign(mention: Mention, text: str, item: set[str], vocabulary: Vocabulary | None) -> bool:
    if mention.spans or not mention.text or item & _stems(mention.text):
        return False
    key = f" {name_key(text)}"
    synonyms = (name for concept in vocabulary.named(mention.text) for name in concept.names) if vocabulary else ()
    return not any(f" {name_key(name)}" in key for name in synonyms)


def warning_signs(answers: Sequence[tuple[str, Sequence[Mention]]], vocabulary: Vocabulary | None) -> list[str]:
    """Take one annotator's answers, each with its item's text."""
    given = [(text, _stems(text), mentions) for text, mentions in answers if mentions]
    if len(given) < _FEWEST_ANSWERS:
        return []
    restated = sum(any(_restates(mention, item) for mention in mentions) for _, item, mentions in given)
    foreign = [_is_foreign(mention, text, item, vocabulary) for text, item, mentions in given for mention in mentions]
    signs = []
    if 2 * restated >= len(given):
        signs.append(
            f"Seems to rephrase the text instead of naming its concepts, in {restated} of {len(given)} answers."
        )
    if 5 * sum(foreign) >= 2 * len(foreign):
        signs.append(
            f"Lists concepts that are not in the text: {sum(foreign)} of {len(foreign)} share no word with it."
        )
    return signs
