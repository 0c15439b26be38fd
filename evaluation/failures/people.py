"""The 2003 study's view of its annotators: how many concepts, how long phrases were split, and the general terms."""

from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator
from heapq import heappush, heappushpop

from msgspec import Struct

from corpus.documents import Answers, Mention, Span
from corpus.words import phrase_key
from evaluation.failures.concepts import Concepts
from evaluation.failures.places import Places, forms_of
from evaluation.material import Material, StudyItem, Tags
from evaluation.phrase_matching import Judged, Match
from evaluation.sameness import Meaning, one_concept_each, partition
from vocabulary.lookup import Vocabulary

MOST_SPLITS = 50
LONG_PHRASE_WORDS = range(3, 16)
# They say what a study did, and not what it was about. Heads of names, such as "disease", are not among them.
GENERAL_TERMS = frozenset(
    forms_of(
        """
        analysis assessment association care case comparison diagnosis effect efficacy evaluation incidence
        intervention management mortality outcome patient prevalence prevention prognosis prophylaxis report response
        review risk role safety study therapy treatment trial use
        """
    )
)


class ConceptCounts(Struct):
    # Distinct within each item.
    listed: int = 0
    gold: int = 0
    # Distinct over all items.
    unique: int = 0
    in_vocabulary: int | None = None


class Split(Struct, frozen=True):
    """A long phrase, and how many of its item's annotators gave each piece or form of it."""

    position: int
    phrase: str
    annotators: int
    ways: list[tuple[str, int]]


class Habit(Struct):
    """One annotator and one general term."""

    # The items that they answered whose text has it, and those where a concept of theirs has it too.
    occasions: int = 0
    included: int = 0


class People(Struct, frozen=True):
    concepts: ConceptCounts
    answered_items: int
    long_phrases: int
    split_phrases: int
    # Those with the most ways first.
    splits: list[Split]
    # By annotator, and then by term.
    habits: dict[str, dict[str, Habit]]


def measure(material: Material, tags: Tags) -> People:
    concepts, counts = Concepts(material.vocabulary), ConceptCounts()
    unique: dict[Meaning, bool] = {}
    habits: defaultdict[str, defaultdict[str, Habit]] = defaultdict(lambda: defaultdict(Habit))
    most_split: list[tuple[int, int, Split]] = []
    answered = long_phrases = split_phrases = 0
    for item in material.items():
        if given := [mention for answer in item.cleaned.values() for mention in answer]:
            counts.listed += len(_distinct(given, material.vocabulary))
            tags.add("listed", item.position)
        for meaning, words in _distinct(item.gold, material.vocabulary).items():
            counts.gold += 1
            is_known = unique[meaning] = bool(concepts.meant_by(Judged(words, Match.NONE, concept=meaning.concept)))
            tags.add("gold", item.position)
            tags.add(f"known {is_known}", item.position)
        answered += bool(item.cleaned)
        places = Places(item.text)
        for split in _splits(item, places) if len(item.cleaned) > 1 else ():
            long_phrases += 1
            tags.add("long", item.position)
            if any(votes < split.annotators for _, votes in split.ways) and len(split.ways) > 1:
                split_phrases += 1
                tags.add("split", item.position)
                push = heappush if len(most_split) < MOST_SPLITS else heappushpop
                push(most_split, (len(split.ways), -split_phrases, split))
        _count_habits(item, places, habits, tags)
    counts.unique, counts.in_vocabulary = len(unique), sum(unique.values()) if material.vocabulary else None
    splits = [split for *_, split in sorted(most_split, reverse=True)]
    for split in splits:
        tags.add(f"item {split.position}", split.position)
    by_name = {name: dict(sorted(habits[name].items())) for name in sorted(habits, key=lambda name: (len(name), name))}
    return People(counts, answered, long_phrases, split_phrases, splits, by_name)


def _distinct(mentions: list[Mention], vocabulary: Vocabulary | None) -> dict[Meaning, str]:
    """Each concept with a wording of it, told apart as in the corpus statistics."""
    single = one_concept_each(mentions)
    return {meaning: mention.text for meaning, mention in zip(partition(single, vocabulary), single, strict=True)}


def _count_habits(item: StudyItem, places: Places, habits: dict[str, defaultdict[str, Habit]], tags: Tags) -> None:
    terms = GENERAL_TERMS.intersection(places.forms) if item.cleaned else frozenset()
    for annotator, answer in item.cleaned.items() if terms else ():
        used = {form for mention in answer for form in forms_of(mention.text)}
        tags.add(f"general\0{annotator}", item.position)
        for term in terms:
            habits[annotator][term].occasions += 1
            habits[annotator][term].included += term in used
    for term in terms:
        tags.add(f"term {term}", item.position)


def _splits(item: StudyItem, places: Places) -> Iterator[Split]:
    """A phrase is a stretch that overlapping concepts cover. A reworded concept joins it if most of its words do."""
    placed, reworded = _placed(item.cleaned, places)
    starts, ends = [start for start, _ in places.words], [end for _, end in places.words]
    for (start, end), given in _stretches(placed):
        forms = places.forms[bisect_right(ends, start) : bisect_left(starts, end)]
        if len(forms) not in LONG_PHRASE_WORDS:
            continue
        given += [(who, m) for who, m, own in reworded[:200] if 2 * sum(form in forms for form in own) > len(own)]
        wording = {phrase_key(mention.text): mention.text for _, mention in reversed(given)}
        votes = Counter(key for _, key in dict.fromkeys((who, phrase_key(mention.text)) for who, mention in given))
        ways = sorted(((wording[key], count) for key, count in votes.items()), key=lambda way: (-way[1], way[0]))
        yield Split(item.position, item.text[start:end], len(item.cleaned), ways)


_Ballot = tuple[str, Mention]


def _placed(
    answers: Answers, places: Places
) -> tuple[list[tuple[Span, _Ballot]], list[tuple[str, Mention, list[str]]]]:
    placed, reworded = [], []
    for annotator, answer in sorted(answers.items()):
        for mention in answer:
            if span := places.extent(mention):
                placed.append((span, (annotator, mention)))
            else:
                reworded.append((annotator, mention, forms_of(mention.text)))
    return sorted(placed, key=lambda pair: pair[0]), reworded


def _stretches(placed: list[tuple[Span, _Ballot]]) -> list[tuple[Span, list[_Ballot]]]:
    stretches: list[tuple[Span, list[_Ballot]]] = []
    for (start, end), ballot in placed:
        if stretches and start < stretches[-1][0][1]:
            (first, last), ballots = stretches.pop()
            ballots.append(ballot)
            stretches.append(((first, max(last, end)), ballots))
        else:
            stretches.append(((start, end), [ballot]))
    return stretches
