"""Counts by semantic type. A concept counts under each of its types, and a cluster under those of all its members."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from corpus.documents import Mention
from evaluation.phrase_matching import Match
from evaluation.scores import ItemScore, concept_sets
from evaluation.scoring.ledger import Ledger
from vocabulary.lookup import Vocabulary

# For a concept that has none or is unknown, and for a phrase that names no one concept.
NO_TYPE = ""


def types_of(concept_id: str, vocabulary: Vocabulary) -> Iterable[str]:
    members = filter(None, map(vocabulary.with_id, vocabulary.clusters.get(concept_id, (concept_id,))))
    return dict.fromkeys(code for member in members for code in member.types) or (NO_TYPE,)


class ByType:
    """At the level `concept` or `exact`."""

    def __init__(self, vocabulary: Vocabulary, level: str) -> None:
        self._vocabulary, self._level = vocabulary, level
        self.ledger = Ledger()
        self.codes: set[str] = set()

    def add(self, row: int, gold: Sequence[Mention], found: Sequence[Mention], score: ItemScore) -> None:
        counts: defaultdict[str, list[int]] = defaultdict(lambda: [0, 0, 0, 0])
        for column, concept, is_matched in self._concepts(gold, found, score):
            for code in types_of(concept, self._vocabulary) if concept else (NO_TYPE,):
                counts[code][column] += 1
                counts[code][column + 1] += is_matched
        for code, (wanted, recalled, given, right) in counts.items():
            self.ledger.add(code, row, wanted, recalled, given, right, None)
        self.codes.update(counts)

    def _concepts(
        self, gold: Sequence[Mention], found: Sequence[Mention], score: ItemScore
    ) -> Iterator[tuple[int, str, bool]]:
        if self._level == "concept":
            wanted, given = concept_sets((gold, found), self._vocabulary)
            yield from ((0, concept, concept in given) for concept in wanted)
            yield from ((2, concept, concept in wanted) for concept in given)
        else:
            for column, side in ((0, score.gold), (2, score.found)):
                yield from ((column, judged.concept, judged.match is Match.EXACT) for judged in side)
