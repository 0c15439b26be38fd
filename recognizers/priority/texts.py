"""What a training corpus tells: its phrases, how frequent each name is and, if it is annotated, which names count."""

import hashlib
from bisect import bisect, bisect_left
from collections import Counter
from collections.abc import Iterable

from marisa_trie import Trie

from corpus.documents import Document, Mention, Span, quote, text_digest
from corpus.identifiers import linked_ids
from corpus.seen import Seeing
from corpus.words import name_key
from recognizers.priority.mining import Miner
from recognizers.priority.names import NameSet, is_long_enough
from recognizers.priority.segments import key_of, longest_phrases, maximal_segments
from recognizers.trained import CorpusUsed, Progress
from recognizers.words import Words
from vocabulary.lookup import Vocabulary

_MOST_BACKGROUND = 4_000_000
# One text may leave a name unmarked by oversight.
_FEWEST_UNMARKED = 2


class Texts:
    def __init__(self, vocabulary: Vocabulary, names: Trie, *, label: str, keep_background: bool) -> None:
        self._vocabulary, self._names, self._label, self._keep_background = vocabulary, names, label, keep_background
        self._seen: set[int] = set()
        self.miner, self.seeing = Miner(), Seeing()
        # For each name, the texts that have it; and of the annotated ones, those that mark it and those that do not.
        self.frequency: Counter[str] = Counter()
        self._marked: Counter[str] = Counter()
        self._unmarked: Counter[str] = Counter()
        self.mentioned: dict[str, None] = {}
        # The segments that hold no name and no mention, each as a concept of its own.
        self.background: NameSet = {}

    def read(self, name: str, documents: Iterable[Document], progress: Progress) -> CorpusUsed:
        digest, items, annotated = hashlib.sha256(), 0, 0
        for document in documents:
            progress.advance()
            # A record that two searches found would otherwise count as two.
            if (identity := text_digest(document.text)) in self._seen:
                continue
            self._seen.add(identity)
            mentions = [m for answer in document.annotations.values() for m in answer if self._is_of_class(m)]
            self._add(Words(document.text), mentions)
            self.seeing.add(document, mentions)
            digest.update(repr((identity, [mention.spans for mention in mentions])).encode())
            items, annotated = items + 1, annotated + bool(mentions)
        return CorpusUsed(name, items, annotated, digest.hexdigest())

    def is_mostly_unmarked(self, key: str) -> bool:
        return self._unmarked[key] >= _FEWEST_UNMARKED and self._unmarked[key] > self._marked[key]

    def _is_of_class(self, mention: Mention) -> bool:
        """A label has already chosen the mentions. Without one, only its concept can tell."""
        vocabulary = self._vocabulary
        is_linked = any(vocabulary.with_id(i) and vocabulary.includes(i) for i in linked_ids(mention))
        return bool(mention.spans) and (is_linked or bool(self._label))

    def _add(self, words: Words, mentions: list[Mention]) -> None:
        forms, segments = words.forms, list(maximal_segments(words))
        self.miner.add(forms, segments)
        names = longest_phrases(forms, range(len(forms)), self._names)
        self.frequency.update({key_of(forms, places) for places in names})
        marked = _places_within(words, [span for mention in mentions for span in mention.spans])
        if mentions:
            self.mentioned.update(dict.fromkeys(name_key(quote(words.text, mention.spans)) for mention in mentions))
            agreed = {key_of(forms, places) for places in names if not marked.isdisjoint(places)}
            self._marked.update(agreed)
            self._unmarked.update({key_of(forms, places) for places in names} - agreed)
        if self._keep_background and len(self.background) < _MOST_BACKGROUND:
            taken = marked.union(*names)
            for segment in segments:
                if taken.isdisjoint(segment) and is_long_enough(key := key_of(forms, segment)):
                    self.background.setdefault(key, len(self.background))


def _places_within(words: Words, spans: list[Span]) -> set[int]:
    return {place for start, end in spans for place in range(bisect(words.ends, start), bisect_left(words.starts, end))}
