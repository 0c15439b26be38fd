"""Phrases that the gold treats one way in one item and another way elsewhere."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import accumulate

from msgspec import Struct, field

from corpus.documents import Mention, Span
from corpus.identifiers import linked_ids
from corpus.words import WORD, name_form
from evaluation.sameness import concepts_named, standard_ids
from vocabulary.lookup import Vocabulary

MOST_EXAMPLES = 12
_LONGEST_PHRASE_WORDS = 12
_LONGEST_ACRONYM = 5

_Phrase = tuple[str, ...]


class Example(Struct, frozen=True):
    position: int
    # Where the words stand in the item, if they do.
    span: Span | None


class Use(Struct):
    """One way in which a phrase is treated: as this mention, or as no gold at all."""

    mention: Mention | None
    items: int = 0
    examples: list[Example] = field(default_factory=list)
    last_position: int = 0

    def count(self, position: int, span: Span | None) -> None:
        if position != self.last_position:
            self.last_position = position
            self.items += 1
            if len(self.examples) < MOST_EXAMPLES:
                self.examples.append(Example(position, span))


class Inconsistency(Struct, frozen=True):
    words: str
    # The commonest first.
    uses: list[Use]

    @property
    def items_against(self) -> int:
        """Those that would have to change for the commonest use to be the only one."""
        return sum(use.items for use in self.uses[1:])


class Check:
    """Give it every item's gold with `learn`, and then every item again with `look`."""

    def __init__(self, vocabulary: Vocabulary | None) -> None:
        self._vocabulary = vocabulary
        self._uses: defaultdict[_Phrase, dict[object, Use]] = defaultdict(dict)
        self._lengths: defaultdict[str, set[int]] = defaultdict(set)

    def learn(self, position: int, gold: Sequence[Mention]) -> None:
        for mention in gold:
            if 0 < len(phrase := _phrase(mention.text)) <= _LONGEST_PHRASE_WORDS:
                ids = standard_ids(linked_ids(mention), self._vocabulary)
                # Attributes such as negation belong to the sentence, and rightly differ.
                plain = Mention(mention.text, label=mention.label, concepts=mention.concepts)
                use = self._uses[phrase].setdefault((mention.label, frozenset(ids.values())), Use(plain))
                use.count(position, mention.spans[0] if mention.spans else None)
                self._lengths[phrase[0]].add(len(phrase))

    def look(self, position: int, text: str, gold: Sequence[Mention], refused: Sequence[Mention]) -> None:
        """Note each gold phrase of other items that this one holds, or was given, and that none of its gold covers."""
        cover = _Cover(gold, self._vocabulary)
        given = ((_phrase(mention.text), mention.text, None) for mention in refused if not mention.spans)
        for phrase, words, span in (*self._occurrences(text), *given):
            if phrase in self._uses and not cover.holds(phrase, words, span):
                self._uses[phrase].setdefault(None, Use(None)).count(position, span)

    def _occurrences(self, text: str) -> Iterator[tuple[_Phrase, str, Span]]:
        found = list(WORD.finditer(text))
        forms = [name_form(word[0]) for word in found]
        for first, form in enumerate(forms):
            for length in self._lengths.get(form, ()):
                phrase = tuple(forms[first : first + length])
                if len(phrase) == length and (uses := self._uses.get(phrase)):
                    start, end = found[first].start(), found[first + length - 1].end()
                    if _can_be(text[start:end], next(iter(uses.values()))):
                        yield phrase, text[start:end], (start, end)

    def inconsistencies(self) -> list[Inconsistency]:
        """Those with the most items against them first."""
        found = [
            Inconsistency(_wording(next(iter(uses.values()))), sorted(uses.values(), key=lambda use: -use.items))
            for uses in self._uses.values()
            if len(uses) > 1
        ]
        return sorted(found, key=lambda one: (-one.items_against, -one.uses[0].items, one.words))


def _phrase(words: str) -> _Phrase:
    return tuple(map(name_form, WORD.findall(words)))


def _wording(use: Use) -> str:
    return use.mention.text if use.mention else ""


def _can_be(words: str, gold: Use) -> bool:
    """The word "as" is not the acronym AS, and a phrase does not run over a full stop."""
    wording = _wording(gold)
    if len(wording) <= _LONGEST_ACRONYM and wording.isupper():
        return words.removesuffix("s") == wording
    return all(mark in wording or mark not in words for mark in ".,;:?!()")


class _Cover:
    """What an item's gold accounts for: its marks' characters, and its listed phrases' words and concepts."""

    def __init__(self, gold: Sequence[Mention], vocabulary: Vocabulary | None) -> None:
        spans = sorted(span for mention in gold for span in mention.spans)
        self._starts = [start for start, _ in spans]
        self._reach = list(accumulate((end for _, end in spans), max))
        listed = [mention for mention in gold if not mention.spans]
        self._listed = "|".join(f" {' '.join(_phrase(mention.text))} " for mention in listed)
        self._concepts = set(standard_ids([c for mention in listed for c in linked_ids(mention)], vocabulary).values())
        self._vocabulary = vocabulary

    def holds(self, phrase: _Phrase, words: str, span: Span | None) -> bool:
        if span and (before := bisect_left(self._starts, span[1])) and self._reach[before - 1] > span[0]:
            return True
        return f" {' '.join(phrase)} " in self._listed or bool(
            self._concepts and self._concepts.intersection(concepts_named(words, self._vocabulary))
        )
