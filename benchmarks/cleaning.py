"""How often spelling changes a real term, how many simulated slips it mends, and what cleaning costs."""

import time
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from random import Random
from string import ascii_lowercase

from benchmarks.tools import DATA, Figures, goldsmith, titles
from corpus.documents import Mention
from corpus.files import replacing
from evaluation.cleaning import RULES, Cleaner, Step
from vocabulary.compiled.compiler import compile_vocabulary
from vocabulary.concepts import Concept
from vocabulary.lookup import Vocabulary
from vocabulary.reading import Reading

_FOLDS = 5
_OTHER_RULES = set(RULES) - {"spelling"}


def measure(folder: Path) -> Figures:
    for name, source in (("MEDIC", "medic-2012.tsv.gz"), ("MeSH", "mesh-2024.tsv.gz")):
        goldsmith("vocab", "build", DATA / "vocabularies" / source, "--out", path := folder / f"{name}.vocab")
        whole = Vocabulary(path)
        concepts = [whole.base.file.concept(number) for number in range(whole.header.concepts)]
        yield f"{name}: held-out names, against the vocabulary", _damage(_against_the_rest(concepts, folder), whole)
        yield f"{name}: names, against a text of all the other concepts", _damage(_against_a_text(concepts), whole)
    yield from _simulated_slips(whole)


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
    started = time.process_time()
    for text in titles(100_000):
        words = [word for word in text.split() if len(word) > 5 and word.isalpha() and word.islower()] or ["patient"]
        meant = random.choice(words)
        answers = {name: [Mention(random.choice(words)) for _ in range(3)] for name in "abcde"}
        cleaned = cleaner.clean(text, answers | {"f": [Mention(_slip(meant, random))]})
        step = next(cleaned.steps, None)
        counts["left" if not step else "wrong" if step.after != [meant] else "doubt" if step.doubt else "safe"] += 1
        counts["applied wrongly"] += bool(step and step.applied and step.after != [meant])
    yield "Clean 100,000 titles with a simulated slip in each, with MeSH", f"{time.process_time() - started:.1f} s CPU"
    yield (
        "Of those slips",
        f"{counts['safe']:,} mended, {counts['doubt']:,} proposed rightly, {counts['left']:,} left, "
        f"{counts['wrong']:,} given another word ({counts['applied wrongly']:,} of them without asking)",
    )


def _slip(word: str, random: Random) -> str:
    """A letter after the first is dropped, doubled, changed, or swapped with the next."""
    place = random.randrange(1, len(word) - 1)
    head, letter, tail = word[:place], word[place], word[place + 1 :]
    other = random.choice(ascii_lowercase.replace(letter, ""))
    slips = [head + tail, head + letter * 2 + tail, head + other + tail, head + tail[0] + letter + tail[1:]]
    return random.choice([slip for slip in slips if slip != word])
