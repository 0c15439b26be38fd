"""The longest vocabulary name at each place in the text, from left to right."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import accumulate, compress, count

from corpus.documents import Mention, Span
from corpus.words import WORD, name_form
from vocabulary.lookup import Vocabulary

# "AS" and "ALL" are diseases; "as" and "all" are not.
_LONGEST_ACRONYM = 5
_NUMBERED = re.compile(r"\d-[A-Z]|[A-Z]-\d")
_BREAK = re.compile(r"[,;:()\[\]!?]|\.\s|\n\s*\n")


class Dictionary:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        self._begins_a_name = lru_cache(1 << 17)(lambda form: vocabulary.begins_a_name(form + " "))
        self._concepts = lru_cache(1 << 16)(self._concepts_written_as)

    def recognize(self, text: str) -> list[Mention]:
        found = list(self._longest_matches(text))
        certain = {concepts[0] for _, concepts in found if len(concepts) == 1}
        mentions = []
        for (start, end), concepts in found:
            # Of an ambiguous name's concepts, take one that the text also names plainly.
            likeliest = [concept for concept in concepts if concept in certain] or concepts
            mentions.append(
                Mention(text[start:end], ((start, end),), concepts=(likeliest[0],), score=1 / len(likeliest))
            )
        return mentions

    def _longest_matches(self, text: str) -> Iterator[tuple[Span, tuple[str, ...]]]:
        pieces = WORD.split(text)
        # Gaps and words alternate, so word n runs from edges[2n] to edges[2n + 1].
        edges = list(accumulate(map(len, pieces)))
        forms = list(map(name_form, pieces[1::2]))
        reach = self._vocabulary.most_words
        next_free = 0
        for first in compress(count(), map(self._begins_a_name, forms)):
            if first < next_free:
                continue
            for key in reversed(self._vocabulary.names_beginning(" ".join(forms[first : first + reach]) + " ")):
                after = first + key.count(" ")
                start, end = edges[2 * first], edges[2 * after - 1]
                if (concepts := self._concepts(text[start:end])) and not _is_part_of_a_code(text, start, end):
                    # A name may end in a bracket, which is not part of its last word.
                    unclosed = text.count("(", start, end) > text.count(")", start, end)
                    yield (start, end + (unclosed and text.startswith(")", end))), concepts
                    next_free = after
                    break

    def _concepts_written_as(self, phrase: str) -> tuple[str, ...]:
        names = self._vocabulary.names_like(phrase)
        return tuple(dict.fromkeys(concept.id for concept, name in names if _may_be_written(name, phrase)))


def _is_part_of_a_code(text: str, start: int, end: int) -> bool:
    """The letters of "5-HT" and "MK-462" are no acronyms of their own."""
    return end - start <= 3 and bool(_NUMBERED.search(text, max(start - 2, 0), end + 2))


def _may_be_written(name: str, phrase: str) -> bool:
    if len(phrase) == 1 or phrase.isdigit():
        return False
    if name.isupper() and len(name) <= _LONGEST_ACRONYM:
        return phrase.isupper() or (len(phrase) > 2 and phrase.removesuffix("s").isupper())
    # Words on both sides of a full stop or comma make one name only if the name has that mark too.
    return all(mark[0] in name for mark in _BREAK.findall(phrase))
