"""Cleaning, consensus and agreement through the command line, on simulated answers."""

from pathlib import Path
from random import Random

from benchmarks.tools import DATA, Figures, goldsmith, titles
from corpus.documents import Document, Mention
from corpus.formats.writing import write_documents


def measure(folder: Path) -> Figures:
    answers, vocab = folder / "answers.jsonl", folder / "medic.vocab"
    goldsmith("vocab", "build", DATA / "vocabularies/medic-2012.tsv.gz", "--out", vocab)
    random = Random(2)
    for count in (10_000, 100_000):
        write_documents((_answered(str(number), text, random) for number, text in enumerate(titles(count))), answers)
        consensus = goldsmith("consensus", answers, "--vocab", vocab, "--out", folder / "gold.jsonl")
        yield f"consensus: {count:,} titles, 6 annotators", str(consensus)
        yield f"agree: {count:,} titles, 6 annotators", str(goldsmith("agree", answers, "--vocab", vocab))


def _answered(key: str, text: str, random: Random) -> Document:
    words = text.split()
    phrases = [" ".join(words[start : start + random.randint(1, 2)]) for start in range(0, 10, 2)]
    return Document(key, text, {}, {name: list(map(Mention, random.sample(phrases, 3))) for name in "abcdef"})
