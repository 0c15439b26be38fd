"""Simulated annotators of unequal skill over a known gold, to see how much of it each rule recovers."""

from collections.abc import Iterable, Iterator, Sequence
from random import Random
from typing import NamedTuple

from msgspec.structs import replace

from corpus.documents import Document, Mention
from corpus.words import phrase_key
from evaluation.consensus.extents import Words


class Skill(NamedTuple):
    # The chance of finding a mention, the strays for each mention, and the chance of a boundary one word off.
    finds: float
    strays: float
    slips: float


CAREFUL, HASTY, CARELESS = Skill(0.92, 0.05, 0.08), Skill(0.6, 0.15, 0.2), Skill(0.3, 1.0, 0.4)
TEAMS = {
    "3 careful": [CAREFUL] * 3,
    "6 hasty": [HASTY] * 6,
    "1 careful, 1 hasty, 1 careless": [CAREFUL, HASTY, CARELESS],
    "2 careful, 1 hasty, 3 careless": [CAREFUL, CAREFUL, HASTY, CARELESS, CARELESS, CARELESS],
}


def answered(golds: Sequence[Document], team: Sequence[Skill], *, listing: bool) -> Iterator[Document]:
    random = Random(3)
    for document in golds:
        [gold] = document.annotations.values()
        words = Words(document.text)
        # Real mistakes coincide, so everyone's strays come from the same few phrases.
        tempting = [
            ((start, start + random.randint(1, 2)),) for start in random.choices(range(len(words) - 2), k=4 * len(gold))
        ]
        if listing:
            gold = list({mention.text.lower(): mention for mention in gold}.values())
        answers = {}
        for number, skill in enumerate(team):
            answer = []
            for mention in gold:
                if random.random() < skill.finds:
                    answer.append(_slipped(mention, words, random) if random.random() < skill.slips else mention)
                if random.random() < skill.strays:
                    answer.append(_marking(words.characters(random.choice(tempting)), words))
            answers[f"s{number}"] = [Mention(m.text, () if listing else m.spans) for m in answer]
        yield replace(document, annotations=answers)


def _slipped(mention: Mention, words: Words, random: Random) -> Mention:
    [(first, after)] = words.touched(mention.spans)
    others = [(first - 1, after), (first + 1, after), (first, after - 1), (first, after + 1)]
    extent = random.choice([(start, end) for start, end in others if 0 <= start < end <= len(words)])
    return _marking(words.characters((extent,)), words)


def _marking(spans: tuple[tuple[int, int], ...], words: Words) -> Mention:
    return Mention(words.text[slice(*spans[0])], spans)


def exact_f1(found: Iterable[Document], golds: Iterable[Document], *, listing: bool) -> float:
    def keys(document: Document) -> set[object]:
        [answer] = document.annotations.values()
        return {phrase_key(mention.text) if listing else mention.spans for mention in answer}

    return _f1([(keys(ours), keys(gold)) for ours, gold in zip(found, golds, strict=True)])


def word_f1(found: Iterable[Document], references: Iterable[Document]) -> float:
    """Over the references' items. A word is a run of letters and digits, and counts if a mention reaches into it."""

    def marked_words(document: Document) -> set[object]:
        [answer] = document.annotations.values()
        ranges = Words(document.text).touched(tuple(span for mention in answer for span in mention.spans))
        return {word for first, after in ranges for word in range(first, after)}

    by_id = {document.id: document for document in found}
    return _f1([(marked_words(by_id[reference.id]), marked_words(reference)) for reference in references])


def _f1(pairs: list[tuple[set[object], set[object]]]) -> float:
    return 2 * sum(len(ours & gold) for ours, gold in pairs) / sum(len(ours) + len(gold) for ours, gold in pairs)
