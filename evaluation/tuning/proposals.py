"""Blocks and clusters that the errors on train suggest. They change nothing until a person approves them."""

from collections import defaultdict
from collections.abc import Sequence

from corpus.documents import Mention
from corpus.words import name_key
from evaluation.material import Tags
from evaluation.phrase_matching import Match, judge_phrases
from evaluation.sameness import one_concept_each, standard_ids
from evaluation.scores import concept_sets
from evaluation.tuning.results import ProposedBlock, ProposedCluster
from vocabulary.concepts import Concept
from vocabulary.lookup import Vocabulary

MOST_PROPOSALS = 20
# One false positive may be an oversight in the gold.
_FEWEST_WRONG = 2


class Errors:
    def __init__(self, vocabulary: Vocabulary, level: str) -> None:
        self._vocabulary, self._level = vocabulary, level
        # By concept and words, with "" for any words: the positions of the items where it is wrong, and right.
        self._uses = defaultdict[tuple[str, str], tuple[list[int], list[int]]](lambda: ([], []))
        self._wordings: defaultdict[str, dict[str, str]] = defaultdict(dict)
        self._confused: defaultdict[tuple[str, str], list[int]] = defaultdict(list)
        self._name_keys: dict[str, dict[str, str]] = {}

    def add(self, position: int, gold: Sequence[Mention], found: Sequence[Mention]) -> None:
        links = [m for m in one_concept_each(found) if m.concepts and self._vocabulary.with_id(m.concepts[0])]
        uses: defaultdict[tuple[str, str], bool] = defaultdict(bool)
        for mention, is_right in zip(links, self._rightness(gold, links), strict=True):
            concept, key = self._vocabulary.current_id(mention.concepts[0]), name_key(mention.text)
            self._wordings[concept].setdefault(key, mention.text)
            uses[concept, key] |= is_right
            uses[concept, ""] |= is_right
        for use, is_right in uses.items():
            self._uses[use][is_right].append(position)
        self._add_confusions(position, *concept_sets((gold, links), self._vocabulary))

    def _rightness(self, gold: Sequence[Mention], links: Sequence[Mention]) -> list[bool]:
        if self._level == "mention":
            spans = {mention.spans for mention in gold}
            return [mention.spans in spans for mention in links]
        if self._level == "concept":
            [right] = concept_sets([gold], self._vocabulary)
        else:
            # A partial match is of some use, so it is no reason for a block.
            right = {c.concept for c in judge_phrases(gold, links, None, self._vocabulary)[1] if c.match != Match.NONE}
        ids = standard_ids([mention.concepts[0] for mention in links], self._vocabulary)
        return [ids[mention.concepts[0]] in right for mention in links]

    def _add_confusions(self, position: int, wanted: set[str], given: set[str]) -> None:
        free = [{c for c in side if c not in self._vocabulary.clusters} for side in (wanted - given, given - wanted)]
        if not all(free):
            return
        missed_by_name = defaultdict(list)
        for missed in free[0]:
            for key in self._names(missed):
                missed_by_name[key].append(missed)
        for found in free[1]:
            for missed in {missed for key in self._names(found) for missed in missed_by_name.get(key, ())}:
                self._confused[missed, found].append(position)

    def _names(self, concept_id: str) -> dict[str, str]:
        if concept_id not in self._name_keys:
            names = reversed(self._concept(concept_id).names)
            self._name_keys[concept_id] = {key: name for name in names if (key := name_key(name))}
        return self._name_keys[concept_id]

    def _concept(self, concept_id: str) -> Concept:
        return self._vocabulary.with_id(concept_id) or Concept(concept_id)

    def blocks(self, f1: float, tags: Tags, prefix: str) -> list[ProposedBlock]:
        """Dropping some output raises F1 just when its own precision is below half of that F1."""

        def is_harmful(wrong: list[int], right: list[int]) -> bool:
            return len(wrong) >= _FEWEST_WRONG and len(right) <= f1 / 2 * (len(wrong) + len(right))

        def is_whole(concept: str) -> bool:
            return len(self._wordings[concept]) > 1 and not self._uses[concept, ""][1]

        harmful = [use for use, items in self._uses.items() if is_harmful(*items) and is_whole(use[0]) != bool(use[1])]
        harmful.sort(key=lambda use: (len(self._uses[use][1]) - len(self._uses[use][0]), use))
        proposed: list[ProposedBlock] = []
        for concept, key in harmful[:MOST_PROPOSALS]:
            wrong, right = self._uses[concept, key]
            tags.positions[tag := f"{prefix}-block-{len(proposed)}"].extend(wrong)
            tags.positions[f"{tag}-right"].extend(right)
            words = self._wordings[concept][key] if key else ""
            proposed.append(ProposedBlock(concept, self._concept(concept).name, words, len(wrong), len(right), tag))
        return proposed

    def clusters(self, tags: Tags, prefix: str) -> list[ProposedCluster]:
        """No concept is in two, nor in a cluster already, so all of them can be approved without making a chain."""
        proposed: list[ProposedCluster] = []
        taken: set[str] = set()
        for pair, positions in sorted(self._confused.items(), key=lambda entry: (-len(entry[1]), entry[0])):
            if taken.isdisjoint(pair) and len(proposed) < MOST_PROPOSALS:
                taken.update(pair)
                first, second = map(self._names, pair)
                shared = first[max(first.keys() & second.keys(), key=lambda key: (len(key), key))]
                tags.positions[tag := f"{prefix}-cluster-{len(proposed)}"].extend(positions)
                names = self._concept(pair[0]).name, self._concept(pair[1]).name
                proposed.append(ProposedCluster(pair, names, shared, len(positions), tag))
        return proposed
