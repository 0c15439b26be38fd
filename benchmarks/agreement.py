"""Agreement: how often its 95% intervals cover the truth, and alpha with MASI beside NLTK's."""

import time
from array import array
from collections import defaultdict
from pathlib import Path
from random import Random
from statistics import fmean
from typing import Any

from benchmarks.tools import DATA, Figures
from corpus.documents import Document
from corpus.files import Source
from corpus.formats.reading import read_documents
from corpus.words import phrase_key
from evaluation.agreement import material_from, measure_agreement
from evaluation.agreement.levels import LEVELS, Measures
from evaluation.agreement.panels import Panel
from evaluation.agreement.reading import Encoded
from evaluation.agreement.results import Measured
from tests.panels import simulated

_DESIGNS: dict[str, tuple[int, dict[str, Any]]] = {
    "10 documents": (10, {}),
    "30 documents": (30, {}),
    "100 documents": (100, {}),
    "30 documents, F1 near 97%": (30, {"error": 0.04}),
    "100 documents, 3 of 30 annotators each": (100, {"annotators": 30, "each": 3}),
}
_MEANS_OVER_PAIRS = ("pairwise_f1", "cohen_kappa")


def measure(folder: Path) -> Figures:
    yield from _against_nltk()
    for name, (size, design) in _DESIGNS.items():
        covered = coverage(size, studies=1000, population=30_000, **design)
        yield f"Coverage, {name}", "; ".join(f"{measure} {share:.1%}" for measure, share in covered.items())


def _figures(panel: Panel) -> dict[str, Measured]:
    overlap = Measures(panel, LEVELS["overlap"], all_way=True)
    found = {"pairwise_f1": overlap.f1.mean(), "all_way": overlap.f1.all_way(), **overlap.beyond_chance()}
    return found | {"alpha_masi": Measures(panel, LEVELS["concept"]).alpha()}


def coverage(size: int, *, studies: int, population: int, **design: Any) -> dict[str, float]:
    """Draw studies from a large simulated one. Count how often a study's interval holds the large one's figure."""
    whole, random = Encoded(material_from(simulated(population, 7, **design), None)), Random(size)
    drawn: defaultdict[str, list[Measured]] = defaultdict(list)
    for _ in range(studies):
        for name, figure in _figures(whole.panel(array("i", random.sample(range(population), size)))).items():
            drawn[name].append(figure)
    truth = {name: figure.value or 0 for name, figure in _figures(whole.headline).items()}
    if "each" in design:
        # A mean over pairs who share an item or two is a figure of that design, and not of a larger one.
        truth |= {name: fmean(figure.value or 0 for figure in drawn[name]) for name in _MEANS_OVER_PAIRS}
    return {
        name: fmean(f.low is not None and f.high is not None and f.low <= truth[name] <= f.high for f in figures)
        for name, figures in drawn.items()
    }


def _against_nltk() -> Figures:
    from nltk.metrics import AnnotationTask, masi_distance

    fao = list(read_documents(Source(DATA / "multi-annotator/fao30-lists.jsonl")))
    corpora: dict[str, list[Document]] = {
        "FAO-30": fao,
        "1,000 simulated items": list(simulated(1000, 1, annotators=6)),
    }
    measure_agreement(fao, None)
    for name, documents in corpora.items():
        start = time.process_time()
        ours = Measures(Encoded(material_from(documents, None)).headline, LEVELS["phrase"]).alpha().value or 0
        middle = time.process_time()
        ratings = [
            (annotator, document.id, frozenset(phrase_key(mention.text) for mention in answer))
            for document in documents
            for annotator, answer in document.annotations.items()
        ]
        theirs = AnnotationTask(ratings, lambda a, b: masi_distance(a, b) if a or b else 0).alpha()
        seconds, times = middle - start, (time.process_time() - middle) / (middle - start)
        figure = f"{ours:.6f} in {seconds:.3f} CPU s, {times:.1f} times as fast; differs by {abs(ours - theirs):.0e}"
        yield f"Alpha with MASI and its interval, beside NLTK's alpha: {name}", figure
