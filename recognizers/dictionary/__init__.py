"""The longest vocabulary name at each place in the text, from left to right."""

from corpus.documents import Mention
from recognizers.abbreviations import definitions
from recognizers.dictionary.boundaries import widened
from recognizers.dictionary.lookup import Lookup
from recognizers.dictionary.rewording import coordinated, turned_round
from recognizers.matches import leftmost_longest, mentions_of, with_abbreviations
from recognizers.names import Names
from recognizers.queries import without_citations
from recognizers.words import Words
from vocabulary.lookup import Vocabulary


class Dictionary:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self._names = Names(vocabulary)
        self._lookup = Lookup(self._names)

    def recognize(self, text: str) -> list[Mention]:
        words, lookup = Words(without_citations(text)), self._lookup
        defined = list(definitions(words))
        matches = [*lookup.longest_matches(words, defined), *turned_round(words, lookup)]
        matches = leftmost_longest([coordinated(words, match, lookup) for match in matches])
        matches = with_abbreviations(words, matches, defined, self._names)
        return mentions_of(text, words, leftmost_longest([widened(words, match) for match in matches]), defined)
