"""Scoring and tuning: beside nervaluate, by simulation, on the real corpora, and at size."""

import json
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from random import Random
from typing import Any

from msgspec.structs import replace
from nervaluate import Evaluator

from benchmarks.tools import DATA, Figures, cpu_timed, goldsmith, read_all, titles
from corpus.documents import Document
from corpus.formats.writing import write_documents
from evaluation.comparison import only_answer
from evaluation.scores import LEVELS, Scorer
from tests.scoring import comparisons, coverage, for_nervaluate

_STUDIES = 1000
_CORPORA = {"ncbi-disease": ("medic-2012.tsv.gz", ()), "bc5cdr": ("CTD_diseases.tsv.gz", ("--label", "Disease"))}
_RECOGNIZERS = ("dictionary", "mapper")


def measure(folder: Path) -> Figures:
    yield from against_nervaluate()
    yield from by_simulation()
    yield from on_real_corpora(folder)
    yield from at_size(folder)


def against_nervaluate() -> Figures:
    random = Random(1)
    gold = [only_answer(document) for document in read_all(DATA / "bc5cdr/train.pubtator.txt")] * 10
    gold = [[m for m in marks if len(m.spans) == 1] for marks in gold]
    # One mark in five is dropped, and one in five of the rest begins a character late.
    found = [
        [
            replace(m, spans=((m.spans[0][0] + (random.random() < 0.2 and len(m.text) > 1), m.spans[0][1]),))
            for m in marks
            if random.random() < 0.8
        ]
        for marks in gold
    ]
    sides = [[for_nervaluate(marks) for marks in side] for side in (gold, found)]

    def ours(levels: list[str]) -> Any:
        scorer = Scorer(None, levels)
        for pair in zip(gold, found, strict=True):
            scorer.add(*pair, None)
        return scorer.scores()

    def quickest(work: Callable[[], Any]) -> tuple[float, Any]:
        timings = [(time.process_time(), work(), time.process_time()) for _ in range(3)]
        return min(end - start for start, _, end in timings), timings[0][1]

    theirs, expected = quickest(lambda: Evaluator(*sides, ["Chemical", "Disease"], loader="dict").evaluate()["overall"])
    yield f"nervaluate: {len(gold):,} abstracts, {sum(map(len, gold)):,} mentions", f"{theirs:.2f} CPU s"
    for name, levels in (("mention, label and overlap", ["mention", "label", "overlap"]), ("all seven", list(LEVELS))):
        seconds, scores = quickest(partial(ours, levels))
        gap = max(
            abs(scores[level].f1 - expected[scheme].f1) for level, scheme in (("mention", "exact"), ("label", "strict"))
        )
        yield (
            f"The same, with intervals: {name}",
            f"{seconds:.2f} CPU s, {theirs / seconds:.1f} times; F1 differs by {gap:.0e}",
        )


def by_simulation() -> Figures:
    for documents in (3, 5, 7, 10, 20, 60, 300):
        covered = "; ".join(f"{100 * share:.1f}" for share in coverage(documents, _STUDIES).values())
        yield f"Coverage of recall; precision; F1: {documents} documents", covered
    for documents, runs in ((3, 2), (5, 2), (7, 2), (10, 2), (20, 2), (60, 2), (60, 3)):
        significant, together = comparisons(documents, _STUDIES, [1] * runs)
        figure = f"{100 * significant:.1f}; {100 * together:.1f}"
        yield f"Any false finding; all intervals hold: {runs} equal runs, {documents} documents", figure


def on_real_corpora(folder: Path) -> Figures:
    for corpus, (vocabulary, label) in _CORPORA.items():
        gold, vocab = folder / f"{corpus}.jsonl", ("--vocab", DATA / "vocabularies" / vocabulary)
        parts = {split: read_all(DATA / corpus / f"{split}.pubtator.txt") for split in ("train", "dev")}
        write_documents(
            (replace(item, meta=item.meta | {"split": split}) for split in parts for item in parts[split]), gold
        )
        score = ("score", gold, *_recognized(gold, vocab), *vocab, *label, "--tune", "--json")
        [raw] = json.loads(goldsmith(*score).output)["tuning"]["genres"]
        proposed = [block for run in raw["runs"] for block in run["blocks"]]
        blocks = [
            ("--block-pair", f"{b['words']}={b['concept']}") if b["words"] else ("--block", b["concept"])
            for b in proposed
        ]
        [blocked] = json.loads(goldsmith(*score, *(part for block in blocks for part in block)).output)["tuning"][
            "genres"
        ]
        for title, genre in (("tuned", raw), ("with every proposed block", blocked)):
            [dev] = genre["held_out"]
            figures = [f"{100 * scores['concept']['f1']:.1f}" for scores in dev["runs"].values()]
            p = dev["differences"][0]["corrected_p"]
            yield (
                f"{corpus} dev, concept F1 of dictionary; mapper: {title}",
                f"{'; '.join(figures)} (corrected p {p:.3f})",
            )


def _recognized(texts: Path, vocab: tuple[object, ...]) -> list[Path]:
    runs = [texts.with_name(f"{texts.stem}-{name}.jsonl") for name in _RECOGNIZERS]
    for name, run in zip(_RECOGNIZERS, runs, strict=True):
        goldsmith("recognize", texts, "--with", name, *vocab, "--out", run)
    return runs


def at_size(folder: Path) -> Figures:
    """The gold is the dictionary's output, and each run gets a share of it right."""
    vocab, random = ("--vocab", DATA / "vocabularies/CTD_diseases.tsv.gz"), Random(3)
    texts, gold, runs = folder / "texts.jsonl", folder / "gold.jsonl", [folder / "a.jsonl", folder / "b.jsonl"]
    splits = ("train", "train", "dev", "test")
    write_documents(
        (
            Document(str(n), text, {"split": splits[n % 4], "group": str(n % 10)})
            for n, text in enumerate(titles(100_000))
        ),
        texts,
    )
    goldsmith("recognize", texts, "--with", "dictionary", *vocab, "--out", gold)
    items = read_all(gold)
    concepts = [mention.concepts for item in items for mention in only_answer(item)]

    def noisy(item: Document) -> Document:
        kept = (replace(m, score=random.random()) for m in only_answer(item) if random.random() < 0.85)
        found = [m if random.random() < 0.8 else replace(m, concepts=random.choice(concepts)) for m in kept]
        return replace(item, annotations={"run": found})

    for run in runs:
        write_documents(map(noisy, items), run)
    for name, arguments in (("one run", runs[:1]), ("two runs", runs), ("one run, tuned", [runs[0], "--tune"])):
        seconds, finished = cpu_timed("score", gold, *arguments, *vocab, "--json")
        yield f"score: 100,000 titles, {name}", f"{seconds:.1f} CPU s, {finished.megabytes:.0f} MB"
