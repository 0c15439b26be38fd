"""Simulated annotators who mark, label and link, and whose errors gather in the harder documents."""

from collections.abc import Iterator
from random import Random

from msgspec.structs import asdict

from corpus.documents import Document, Mention
from evaluation.agreement.results import Agreement, Measured

LABELS = ("Disease", "Drug", "Gene")


def simulated(count: int, seed: int, *, annotators: int = 3, each: int = 0, error: float = 0.25) -> Iterator[Document]:
    """Each document is answered by `each` of the annotators, or by them all."""
    random = Random(seed)
    care = [0.6 + 0.8 * number / annotators for number in range(annotators)]
    for number in range(count):
        words = random.randint(8, 40)
        truth = [
            (first, random.randint(1, 3), random.choice(LABELS), _concept(random))
            for first in range(0, words - 3, 4)
            if random.random() < 0.45
        ]
        hardness = error * 3 * random.betavariate(1, 2)
        answering = sorted(random.sample(range(annotators), each or annotators))
        answers = {f"a{n}": _answer(truth, words, hardness * care[n], random) for n in answering}
        yield Document(str(number), "word " * words, {}, answers)


def _concept(random: Random) -> str:
    return f"X:{int(random.paretovariate(0.5)) % 50}"


def _answer(truth: list[tuple[int, int, str, str]], words: int, error: float, random: Random) -> list[Mention]:
    marks = [
        (
            first,
            length + (random.random() < error / 2),
            random.choice(LABELS) if random.random() < error / 2 else label,
            _concept(random) if random.random() < error / 2 else concept,
        )
        for first, length, label, concept in truth
        if random.random() > error / 2
    ]
    if random.random() < error:
        marks.append((random.randrange(words), 1, random.choice(LABELS), _concept(random)))
    return [
        Mention(f"{concept} {length}", ((5 * first, 5 * (first + length) - 1),), label, (concept,))
        for first, length, label, concept in marks
    ]


def measures_of(agreement: Agreement) -> dict[str, Measured]:
    return {name: figure for name, figure in asdict(agreement).items() if isinstance(figure, Measured)}
