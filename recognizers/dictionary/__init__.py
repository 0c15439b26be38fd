"""The longest vocabulary name at each place in the text, from left to right."""

from corpus.documents import Mention
from corpus.traces import Trace
from recognizers.abbreviations import Definition, definitions
from recognizers.dictionary.boundaries import widened
from recognizers.dictionary.lookup import Lookup
from recognizers.dictionary.rewording import continued, coordinated, turned_round
from recognizers.dictionary.tracing import traced
from recognizers.explaining import Explainer
from recognizers.matches import Match, leftmost_longest, mentions_of, with_abbreviations
from recognizers.names import Names
from recognizers.queries import without_citations
from recognizers.words import Words
from vocabulary.lookup import Vocabulary


class Dictionary:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self._names = Names(vocabulary)
        self._lookup = Lookup(self._names)

    def recognize(self, text: str) -> list[Mention]:
        return self._mentions(text, *self._read(text))

    def trace(self, text: str) -> Trace:
        words, defined, matches = self._read(text)
        vocabulary = self._names.vocabulary
        phrases = (traced(words, match, self._lookup, vocabulary) for match in matches)
        return Explainer(text, words, defined, self._mentions(text, words, defined, matches)).trace(phrases, vocabulary)

    def _read(self, text: str) -> tuple[Words, list[Definition], list[Match]]:
        words, lookup = Words(without_citations(text, self._names.is_name)), self._lookup
        defined = list(definitions(words))
        matches = [*lookup.longest_matches(words, defined), *turned_round(words, lookup), *lookup.eponyms(words)]
        return (
            words,
            defined,
            leftmost_longest([continued(words, coordinated(words, match, lookup), lookup) for match in matches]),
        )

    def _mentions(self, text: str, words: Words, defined: list[Definition], matches: list[Match]) -> list[Mention]:
        matches = with_abbreviations(words, matches, defined, self._names)
        return mentions_of(text, words, leftmost_longest([widened(words, match) for match in matches]), defined)
