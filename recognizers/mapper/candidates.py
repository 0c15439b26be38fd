"""The names whose every word is a word of the phrase, or a variant of one."""

from collections import deque
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from corpus.plurals import singular
from corpus.words import WORD, name_form
from recognizers.english import CLOSED_CLASS
from recognizers.mapper.phrases import Phrase, is_one_phrase
from recognizers.mapper.scoring import Link, Score, score_candidate
from recognizers.names import Names
from recognizers.variants import EXPANSION, INFLECTION, Variants, chained_variants_of
from recognizers.words import Words

# Beginnings of names that one phrase may explore. The shortest come first, so every word gets its turn.
_MOST_STEPS = 500


class Candidate(NamedTuple):
    concept: str
    name: str
    links: tuple[Link, ...]
    score: Score

    @property
    def places(self) -> tuple[int, ...]:
        return tuple(link.place for link in self.links)


class CandidateFinder:
    def __init__(self, names: Names, *, strict: bool) -> None:
        self._names, self._strict = names, strict
        self._begins_a_name = lru_cache(1 << 17)(names.vocabulary.begins_a_name)
        self._entries = lru_cache(1 << 15)(self._entries_in_model)

    def candidates(self, words: Words, phrase: Phrase, expansions: dict[str, str]) -> list[Candidate]:
        """Best first, and one for each concept and set of words. `expansions` has each short form's name key."""
        written = [words.written[place] for place in phrase.places]
        variants = [_variants(word, expansions) for word in written]
        found = []
        for key, links in self._keys(variants, any_order=phrase.shape.any_order):
            # A preposition belongs inside a name, and not at the edge of a mention.
            if len(links) > 1 and any(written[link.place] in CLOSED_CLASS for link in (min(links), max(links))):
                continue
            for concept, name in self._entries(key, " ".join([written[link.place] for link in links])):
                inflected = tuple(sorted(_with_inflection(link, written[link.place], key, name) for link in links))
                found.append(Candidate(concept, name, inflected, score_candidate(phrase.shape, inflected)))
        best: dict[tuple[str, tuple[int, ...]], Candidate] = {}
        for candidate in sorted(found, key=lambda candidate: -candidate.score.value):
            best.setdefault((candidate.concept, candidate.places), candidate)
        return _sharing_a_head(phrase, list(best.values())) if phrase.borrowed else list(best.values())

    def _entries_in_model(self, key: str, phrase: str) -> list[tuple[str, str]]:
        return [entry for entry in self._names.written_as(key, phrase) if not self._strict or is_one_phrase(entry[1])]

    def _keys(self, variants: list[Variants], *, any_order: bool) -> Iterator[tuple[str, tuple[Link, ...]]]:
        """Each name key that the words can spell, with its links in the name's order."""
        waiting: deque[tuple[str, tuple[Link, ...]]] = deque([("", ())])
        for _ in range(_MOST_STEPS):
            if not waiting:
                return
            prefix, links = waiting.popleft()
            used = [link.place for link in links]
            for place in range(used[-1] + 1 if used and not any_order else 0, len(variants)):
                for variant, distance in variants[place] if place not in used else ():
                    if self._begins_a_name(key := prefix + variant):
                        longer = (*links, Link(place, prefix.count(" "), key.count(" "), distance))
                        waiting.append((key, longer))
                        if self._names.vocabulary.has_name(key):
                            yield key, longer


def _sharing_a_head(phrase: Phrase, candidates: list[Candidate]) -> list[Candidate]:
    """The rest are found in the phrases as they are written."""
    last_own = len(phrase.places) - phrase.borrowed - 1
    # A word that names something by itself is not waiting for a head.
    if any(candidate.places == (last_own,) for candidate in candidates):
        return []
    return [candidate for candidate in candidates if last_own in candidate.places[:-1]]


def _variants(written: str, expansions: dict[str, str]) -> Variants:
    variants = chained_variants_of(name_form(written))
    return (*variants, (expansions[written], EXPANSION)) if written in expansions else variants


def _with_inflection(link: Link, written: str, key: str, name: str) -> Link:
    """Keys are in the singular, so only the name itself can tell whether its number is the text's."""
    is_plural = key.split()[link.name_after - 1] in _plural_forms(name)
    return link if is_plural == bool(_plural_forms(written)) else link._replace(distance=link.distance + INFLECTION)


@lru_cache(maxsize=1 << 15)
def _plural_forms(phrase: str) -> frozenset[str]:
    words = [word.removesuffix("'s").removesuffix("’s") for word in WORD.findall(phrase.lower())]
    return frozenset(name_form(word) for word in words if singular(word) != word)
