"""Finding the names that have a word for each of a query's, in any order."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from corpus.spelling import american
from corpus.words import name_form
from vocabulary.compiled.file import CompiledFile, Table
from vocabulary.compiled.gathering import gather
from vocabulary.search_words import one_edit_from

# Places in the alphabetical order of words, from the first up to the last.
_Run = tuple[int, int]
MOST_WORDS = 16
_TYPO_LENGTHS = range(4, 40)
_FIRST_BATCH = 1000


class WordIndex:
    def __init__(self, file: CompiledFile) -> None:
        self._trie, self._order = file.words, file.numbers("word_order")
        self._ranked, self._entry_concept = np.asarray(file.numbers("ranked")), np.asarray(file.entry_concept)
        ranks, self._words = Table(file, "word_ranks"), Table(file, "entry_words")
        self._rank_starts, self._ranks = ranks.starts, np.asarray(ranks.values)

    def entries(self, query: Sequence[str], allowed: NDArray[np.bool_] | None, *, typo: bool) -> Iterator[int]:
        """Best first. With `typo`, exactly one word is matched by an edit."""
        plain = [self._plain_runs(word) for word in query]
        unmatched = [place for place, runs in enumerate(plain) if not runs]
        if len(unmatched) > typo:
            return
        edited: list[list[_Run]] = [[] for _ in query]
        for place in (unmatched or range(len(query))) if typo else ():
            edited[place] = self._edited_runs(query[place], as_prefix=place == len(query) - 1 or bool(unmatched))
        if typo and not any(edited):
            return

        # For each word of the vocabulary, a bit for each query word that it matches, and another if by an edit.
        bits = np.zeros(len(self._order), np.uint32)
        for place, runs in [*enumerate(plain), *enumerate(edited, MOST_WORDS)]:
            for first, last in runs:
                bits[first:last] |= 1 << place
        rarest = min((first + second for first, second in zip(plain, edited, strict=True)), key=self._count)
        every = (1 << len(query)) - 1
        for ranks in self._in_batches(rarest):
            entries = self._ranked[ranks]
            if allowed is not None:
                entries = entries[allowed[self._entry_concept[entries]]]
            matched = self._bits_of(entries, bits)
            lacking = every & ~matched
            is_one_edit = (np.bitwise_count(lacking) == 1) & (lacking & (matched >> MOST_WORDS) != 0)
            yield from map(int, entries[is_one_edit if typo else lacking == 0])

    def _run(self, word: str, *, as_prefix: bool) -> _Run:
        key = self._trie.restore_key
        first = bisect_left(self._order, word, key=key)
        return first, bisect_left(self._order, word + "\U0010ffff", first, key=key) if as_prefix else first + 1

    def _begins_a_word(self, prefix: str) -> bool:
        return next(self._trie.iterkeys(prefix), None) is not None

    def _plain_runs(self, word: str) -> list[_Run]:
        prefixes = filter(self._begins_a_word, {word, american(word) if len(word) > 3 else word})
        runs = [self._run(prefix, as_prefix=True) for prefix in prefixes]
        # The singular must be a whole word, or "anes" would find "anemia".
        if (form := name_form(word)) != word and form in self._trie:
            runs.append(self._run(form, as_prefix=False))
        return runs

    def _edited_runs(self, word: str, *, as_prefix: bool) -> list[_Run]:
        if len(word) not in _TYPO_LENGTHS or word.isdigit():
            return []
        # A short prefix is one edit from too much.
        as_prefix = as_prefix and len(word) > 5
        edits = {edit for form in {word, name_form(word)} for edit in one_edit_from(form, self._trie)}
        found = filter(self._begins_a_word if as_prefix else self._trie.__contains__, edits)
        return [self._run(edit, as_prefix=as_prefix) for edit in found]

    def _count(self, runs: list[_Run]) -> int:
        return sum(self._rank_starts[last] - self._rank_starts[first] for first, last in runs)

    def _in_batches(self, runs: list[_Run]) -> Iterator[NDArray[np.uint32]]:
        """The ranks under these words, in order. Most queries are satisfied by the first few, so sort only those."""
        slices = [self._ranks[self._rank_starts[first] : self._rank_starts[last]] for first, last in runs]
        ranks = slices[0] if len(slices) == 1 else np.concatenate([self._ranks[:0], *slices])
        low, high = 0, max(len(self._ranked) * _FIRST_BATCH // (len(ranks) + 1), _FIRST_BATCH)
        while low < len(self._ranked):
            high = min(high, len(self._ranked))
            yield np.sort(ranks[(ranks >= low) & (ranks < high)])
            low, high = high, 8 * high

    def _bits_of(self, entries: NDArray[np.uint32], bits: NDArray[np.uint32]) -> NDArray[np.uint32]:
        if not len(entries):
            return entries
        words, offsets = gather(self._words, entries)
        return np.bitwise_or.reduceat(bits[words], offsets)
