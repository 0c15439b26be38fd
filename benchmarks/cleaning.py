"""How often spelling changes a real term, how many simulated slips it mends, and what cleaning costs."""

from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from random import Random
from string import ascii_lowercase

from benchmarks.tools import DATA, Figures, goldsmith, titles
from corpus.documents import Document, Mention
from corpus.files import replacing
from corpus.formats.writing import write_documents
from evaluation.cleaning import RULES, Cleaner, Step
from vocabulary.compiled.compiler import compile_vocabulary
from vocabulary.concepts import Concept
from vocabulary.lookup import Vocabulary
from vocabulary.reading import Reading

_FOLDS = 5
# What counts as a safe slip was chosen on the last two.
_VOCABULARIES = {"HPO": "hp.obo.gz", "DOID": "doid.obo.gz", "MEDIC": "medic-2012.tsv.gz", "MeSH": "mesh-2024.tsv.gz"}
_OTHER_RULES = set(RULES) - {"spelling"}


def measure(folder: Path) -> Figures:
    for name, source in _VOCABULARIES.items():
        goldsmith("vocab", "build", DATA / "vocabularies" / source, "--out", path := folder / f"{name}.vocab")
        whole = Vocabulary(path)
        concepts = [whole.base.file.concept(number) for number in range(whole.header.concepts)]
        yield f"{name}: held-out names, against the vocabulary", _damage(_against_the_rest(concepts, folder), whole)
        yield f"{name}: names, against a text of all the other concepts", _damage(_against_a_text(concepts), whole)
    yield from _simulated_slips(whole)
    write_documents(untidy_answers(100_000, "abcdef"), answers := folder / "answers.jsonl")
    consensus = goldsmith("consensus", answers, "--vocab", path, "--out", folder / "gold.jsonl")
    yield "consensus: 100,000 titles, 6 untidy annotators, MeSH", str(consensus)
    yield "agree: the same", str(goldsmith("agree", answers, "--vocab", path))


def _folds(concepts: list[Concept]) -> Iterator[tuple[list[Concept], list[Concept]]]:
    for fold in range(_FOLDS):
        yield concepts[fold::_FOLDS], [concept for place, concept in enumerate(concepts) if place % _FOLDS != fold]


def _steps(cleaner: Cleaner, text: str, held_out: list[Concept]) -> Iterator[Step | None]:
    names = [Mention(name) for concept in held_out for name in concept.names]
    cleaned = cleaner.clean(text, {"": names})
    first_steps = {line.typed: line.steps[0] for line in (*cleaned.changes, *cleaned.held)}
    return (first_steps.get(name.text) for name in names)


def _against_the_rest(concepts: list[Concept], folder: Path) -> Iterator[Step | None]:
    for held_out, rest in _folds(concepts):
        with replacing(path := folder / "rest.vocab") as file:
            compile_vocabulary(rest, file, Reading())
        yield from _steps(Cleaner(Vocabulary(path), _OTHER_RULES), "", held_out)


def _against_a_text(concepts: list[Concept]) -> Iterator[Step | None]:
    """The worst case: no vocabulary to say what is real, and an item that has every look-alike."""
    for held_out, rest in _folds(concepts):
        text = " ".join({word for concept in rest for name in concept.names for word in name.split()})
        yield from _steps(Cleaner(None, _OTHER_RULES), text, held_out)


def _damage(steps: Iterable[Step | None], whole: Vocabulary) -> str:
    counts: Counter[str] = Counter()
    for step in steps:
        counts["names"] += 1
        if step:
            was, becomes = ({concept.id for concept in whole.named(text)} for text in (step.before, step.after[0]))
            counts[kind := "changed" if step.applied else "proposed"] += 1
            counts[f"{kind} into another"] += bool(becomes and not becomes & was)
    return (
        f"of {counts['names']:,}: {counts['changed']:,} changed ({counts['changed into another']:,} into another "
        f"concept), {counts['proposed']:,} proposed ({counts['proposed into another']:,})"
    )


def _simulated_slips(vocabulary: Vocabulary) -> Figures:
    random, cleaner = Random(3), Cleaner(vocabulary)
    counts: Counter[str] = Counter()
    for text in titles(10_000):
        meant = random.choice(_long_words(text))
        cleaned = cleaner.clean(text, {"": [Mention(_slip(meant, random))]})
        step = next(cleaned.steps, None)
        counts["left" if not step else "wrong" if step.after != [meant] else "doubt" if step.doubt else "safe"] += 1
        counts["applied wrongly"] += bool(step and step.applied and step.after != [meant])
    yield (
        "10,000 simulated slips in a title's word, with MeSH",
        f"{counts['safe']:,} mended, {counts['doubt']:,} proposed rightly, {counts['left']:,} left, "
        f"{counts['wrong']:,} given another word ({counts['applied wrongly']:,} of them without asking)",
    )


def untidy_answers(count: int, annotators: str) -> Iterator[Document]:
    """Three of a title's words from each. A tenth have a slip, and a quarter some other untidiness."""
    random = Random(4)
    habits = ["the {}", "{}.", "- {}", "{}, {}", "{} and {}", "{} as a finding"]

    def typed(words: list[str]) -> Mention:
        word, chance = random.choice(words), random.random()
        if chance < 0.1:
            return Mention(_slip(word, random))
        return Mention(random.choice(habits).format(word, words[0]) if chance < 0.35 else word)

    for number, text in enumerate(titles(count)):
        words = _long_words(text)
        yield Document(str(number), text, {}, {name: [typed(words) for _ in range(3)] for name in annotators})


def _long_words(text: str) -> list[str]:
    return [word for word in text.split() if len(word) > 5 and word.isalpha() and word.islower()] or ["patient"]


def _slip(word: str, random: Random) -> str:
    """A letter after the first is dropped, doubled, changed, or swapped with the next."""
    place = random.randrange(1, len(word) - 1)
    head, letter, tail = word[:place], word[place], word[place + 1 :]
    other = random.choice(ascii_lowercase.replace(letter, ""))
    slips = [head + tail, head + letter * 2 + tail, head + other + tail, head + tail[0] + letter + tail[1:]]
    return random.choice([slip for slip in slips if slip != word])
