"""What a model was trained on, as digests: enough to tell a text or a mention again, and not to read it."""

from collections.abc import Iterable, Sequence
from functools import cached_property

from msgspec import Struct

from corpus.documents import Document, Mention, quote, text_digest
from corpus.words import name_key

# In a recognizer's output, the key in `meta` that holds `Seen.knows_by`.
TRAINED_ON = "recognizer_trained_on"
_DIGEST_BYTES = 8
# A shorter number is a row's, which unrelated files share.
_SHORTEST_NUMBER = 5


def _digest(text: str) -> bytes:
    return text_digest(text).to_bytes(_DIGEST_BYTES, signed=True)


def _ids(document: Document) -> set[bytes]:
    given = filter(None, (document.id, str(document.meta.get("source") or "")))
    return {_digest(key) for key in given if not (key.isdecimal() and len(key) < _SHORTEST_NUMBER)}


def _wording(mention: Mention, text: str) -> bytes:
    return _digest(name_key(quote(text, mention.spans) if mention.spans else mention.text))


class Seen(Struct, frozen=True, dict=True):
    texts: bytes = b""
    ids: bytes = b""
    # The words of the marked mentions, whatever their case and number.
    mentions: bytes = b""

    @cached_property
    def _sets(self) -> list[set[bytes]]:
        return [
            {packed[start : start + _DIGEST_BYTES] for start in range(0, len(packed), _DIGEST_BYTES)}
            for packed in (self.texts, self.ids, self.mentions)
        ]

    def knows_by(self, document: Document) -> str:
        """Either "text" or "id", or nothing. An id also tells a title or a sentence of a document from training."""
        texts, ids, _ = self._sets
        return "text" if _digest(document.text) in texts else "" if ids.isdisjoint(_ids(document)) else "id"

    def places_in(self, mentions: Sequence[Mention], text: str) -> tuple[int, ...]:
        """Of the mentions whose words were marked in training."""
        return tuple(place for place, mention in enumerate(mentions) if _wording(mention, text) in self._sets[2])


class Seeing:
    def __init__(self) -> None:
        self._sets: tuple[set[bytes], set[bytes], set[bytes]] = (set(), set(), set())

    def add(self, document: Document, learned: Iterable[Mention]) -> None:
        texts, ids, mentions = self._sets
        texts.add(_digest(document.text))
        ids.update(_ids(document))
        mentions.update(_wording(mention, document.text) for mention in learned)

    def result(self) -> Seen:
        return Seen(*(b"".join(sorted(digests)) for digests in self._sets))
