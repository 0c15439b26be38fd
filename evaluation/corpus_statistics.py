"""What a corpus holds, for each split and genre: the 2009 paper's Table 3."""

import math
from collections import Counter, defaultdict

from msgspec import Struct

from evaluation.material import Material, StudyItem, Tags
from evaluation.sameness import Meaning, one_concept_each, partition
from evaluation.splits import DEV, TEST, TRAIN, standard_split

# Items with this many concepts or more are counted together.
MANY_CONCEPTS = 6
_MOST_PARTS = 50


class Part(Struct, frozen=True):
    """Some of the items. Its tag opens them."""

    name: str
    tag: str
    items: int
    source_documents: int
    # A token is whatever stands between white space, as in the paper.
    tokens: int
    mean_tokens: float | None
    tokens_deviation: float | None
    items_with_gold: int
    mentions: int
    # Each is counted once in an item, and then once in the whole part.
    concepts: int
    distinct_concepts: int


class CorpusStatistics(Struct, frozen=True):
    whole: Part
    # For each split of each genre. Empty where there is only one.
    sets: list[Part]
    # The largest, and how many there are.
    groups: list[Part]
    group_count: int
    mentions_by_label: dict[str, int]
    # How many items have no concept, one, two and so on.
    items_by_concepts: list[int]


class _Counter:
    def __init__(self) -> None:
        self.items = self.tokens = self.squares = self.with_gold = self.mentions = self.concepts = self.unsourced = 0
        self.sources: set[str] = set()
        self.meanings: set[Meaning] = set()

    def add(self, item: StudyItem, tokens: int, meanings: set[Meaning]) -> None:
        self.items += 1
        self.tokens += tokens
        self.squares += tokens * tokens
        self.with_gold += bool(item.gold)
        self.mentions += len(item.gold)
        self.concepts += len(meanings)
        self.meanings |= meanings
        if "source" in item.meta:
            self.sources.add(str(item.meta["source"]))
        else:
            self.unsourced += 1

    def part(self, name: str, tag: str) -> Part:
        n = self.items
        deviation = math.sqrt((n * self.squares - self.tokens**2) / (n * (n - 1))) if n > 1 else None
        sizes = (n, len(self.sources) + self.unsourced, self.tokens, self.tokens / n if n else None, deviation)
        return Part(name, tag, *sizes, self.with_gold, self.mentions, self.concepts, len(self.meanings))


def with_gold(tag: str) -> str:
    return f"gold in {tag}"


def with_concepts(count: int) -> str:
    return f"concepts:{count}"


def with_label(label: str) -> str:
    return f"label:{label}"


def measure(material: Material, tags: Tags) -> CorpusStatistics:
    whole = _Counter()
    sets: defaultdict[tuple[str, str], _Counter] = defaultdict(_Counter)
    groups: defaultdict[str, _Counter] = defaultdict(_Counter)
    labels: Counter[str] = Counter()
    by_concepts = [0] * (MANY_CONCEPTS + 1)
    for item in material.items():
        genre, split, group = (str(item.meta.get(detail, "")) for detail in ("genre", "split", "group"))
        tokens, meanings = len(item.text.split()), set(partition(one_concept_each(item.gold), material.vocabulary))
        counters = {"all": whole, f"set:{genre}\t{split}": sets[genre, split]}
        if group:
            counters[f"group:{group}"] = groups[group]
        for tag, counter in counters.items():
            counter.add(item, tokens, meanings)
            tags.add(tag, item.position)
            if item.gold:
                tags.add(with_gold(tag), item.position)
        by_concepts[count := min(len(meanings), MANY_CONCEPTS)] += 1
        tags.add(with_concepts(count), item.position)
        for label in (mention.label for mention in item.gold if mention.label):
            labels[label] += 1
            tags.add(with_label(label), item.position)
    largest = sorted(groups, key=lambda group: (-groups[group].items, group))[:_MOST_PARTS]
    return CorpusStatistics(
        whole.part("All", "all"),
        _sets(sets) if len(sets) > 1 else [],
        [groups[group].part(group, f"group:{group}") for group in largest],
        len(groups),
        dict(sorted(labels.items(), key=lambda entry: (-entry[1], entry[0]))[:_MOST_PARTS]),
        by_concepts,
    )


def _sets(sets: dict[tuple[str, str], _Counter]) -> list[Part]:
    several_genres, several_splits = (len(set(values)) > 1 for values in zip(*sets, strict=True))
    order = {TRAIN: 0, DEV: 1, TEST: 2}
    parts = []
    for genre, split in sorted(sets, key=lambda key: (key[0], order.get(standard_split(key[1]), 3), key[1]))[
        :_MOST_PARTS
    ]:
        words = [genre or "no genre"] * several_genres + [split or "no split"] * several_splits
        parts.append(sets[genre, split].part(", ".join(words), f"set:{genre}\t{split}"))
    return parts
