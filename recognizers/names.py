"""Which concepts a piece of text may stand for, once its words have led to a name key."""

import re
from functools import lru_cache

from corpus.words import name_key
from recognizers.english import CLOSED_CLASS, GENERAL_WORDS
from recognizers.queries import BLANK
from vocabulary.lookup import Vocabulary

# "AS" and "ALL" are diseases; "as" and "all" are not.
_LONGEST_ACRONYM = 5
_BREAK = re.compile(rf"[,;:()\[\]!?{BLANK}]|\.\s|\n\s*\n")
# No English word looks like "nsclc" or "copd", so a query may leave such an acronym in lower case.
_NO_WORD = re.compile(r"[b-df-hj-np-tv-xz]{4,5}|[a-z]{2,3}([bcfhjkpqtvx])(?!\1)[bdfgjpqv]")
_SAYS_NOTHING = GENERAL_WORDS | CLOSED_CLASS


class Names:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self.vocabulary = vocabulary
        self.concepts = lru_cache(1 << 16)(self._concepts)

    def is_name(self, word: str) -> bool:
        return bool(self.concepts(name_key(word), word))

    def _concepts(self, key: str, phrase: str) -> tuple[str, ...]:
        return tuple(dict.fromkeys([concept for concept, _ in self.written_as(key, phrase)]))

    def written_as(self, key: str, phrase: str) -> list[tuple[str, str]]:
        """Each name with this key that the phrase may be, after its concept's id. Preferred names come first."""
        if len(phrase) == 1 or phrase.isdigit() or (_is_general(key) and not is_acronym(phrase)):
            return []
        entries = self.vocabulary.names_with_key(key)
        return [(concept.id, name) for concept, name in entries if _may_be_written(name, phrase)]


def is_acronym(phrase: str) -> bool:
    letters = phrase.removesuffix("s") if len(phrase) > 2 else phrase
    return len(letters) <= _LONGEST_ACRONYM and letters.isupper()


def _is_general(key: str) -> bool:
    return _SAYS_NOTHING.issuperset(key.split())


def _may_be_written(name: str, phrase: str) -> bool:
    if name.isupper() and len(name) <= _LONGEST_ACRONYM:
        return phrase.isupper() or is_acronym(phrase) or _NO_WORD.fullmatch(phrase) is not None
    # Words on both sides of a full stop or comma make one name only if the name has that mark too.
    return all(mark[0] in name for mark in _BREAK.findall(phrase))
