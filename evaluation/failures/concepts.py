"""What sorting failures asks of a vocabulary."""

from functools import lru_cache

from corpus.words import name_key
from evaluation.phrase_matching import Judged
from evaluation.sameness import concepts_named
from vocabulary.lookup import Vocabulary

_MOST_ANCESTORS = 2000
_LONGEST_ACRONYM = 5


class Concepts:
    def __init__(self, vocabulary: Vocabulary | None) -> None:
        self.vocabulary = vocabulary
        self.above = lru_cache(1 << 14)(self._above)

    def standard(self, concept: str) -> str:
        return self.vocabulary.counted_as(self.vocabulary.current_id(concept)) if self.vocabulary else concept

    def meant_by(self, judged: Judged) -> list[str]:
        """Those that a recognizer with this vocabulary could have given for it."""
        if not self.vocabulary or not judged.concept:
            return concepts_named(judged.text, self.vocabulary)
        known = self.vocabulary.with_id(judged.concept)
        return [judged.concept] if known and not known.retired and self.vocabulary.includes(known.id) else []

    def called(self, concept: str) -> str:
        known = self.vocabulary.with_id(concept) if self.vocabulary else None
        return f"{known.name} ({known.id})" if known else concept

    def _above(self, concept: str) -> frozenset[str]:
        found, waiting = {concept}, [concept]
        while waiting and self.vocabulary and len(found) < _MOST_ANCESTORS:
            known = self.vocabulary.with_id(waiting.pop())
            new = sorted(set(map(self.standard, known.parents if known else ())) - found)
            found.update(new)
            waiting += new
        return frozenset(found - {concept})

    def is_broader(self, one: str, other: str) -> bool:
        """The parents in UMLS have cycles, within which neither concept is the broader."""
        return one in self.above(other) and other not in self.above(one)

    def shared_name(self, one: str, other: str) -> str:
        """Not an acronym, which unrelated concepts share by chance."""
        first, second = (self.vocabulary.with_id(c) if self.vocabulary else None for c in (one, other))
        keys = set(map(name_key, second.names if second else ()))
        spelled_out = (n for n in (first.names if first else ()) if not (len(n) <= _LONGEST_ACRONYM or n.isupper()))
        return next((name for name in spelled_out if name_key(name) in keys), "")
