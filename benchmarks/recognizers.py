"""Accuracy on the dev splits through the command line, and speed on text that the recognizer has not seen."""

import json
import time
from pathlib import Path
from statistics import median

from benchmarks.tools import DATA, Figures, goldsmith
from corpus.files import Source
from corpus.formats.reading import read_documents
from recognizers import make_recognizer
from recognizers.interface import Recognizer
from vocabulary.loading import compiled_path
from vocabulary.lookup import Vocabulary

_CORPORA = {
    "NCBI Disease": ("ncbi-disease", "medic-2012.tsv.gz", ()),
    "BC5CDR": ("bc5cdr", "CTD_diseases.tsv.gz", ("--label", "Disease")),
}


def measure(folder: Path) -> Figures:
    for name in ("dictionary", "mapper"):
        for title, (corpus, source, options) in _CORPORA.items():
            gold, vocab, run = DATA / corpus / "dev.pubtator.txt", DATA / "vocabularies" / source, folder / "run.jsonl"
            goldsmith("recognize", gold, "--with", name, "--vocab", vocab, "--out", run)
            [system] = json.loads(goldsmith("score", gold, run, "--vocab", vocab, *options, "--json").output)["systems"]
            figures = " / ".join(f"{100 * system[level]['f1']:.1f}" for level in ("mention", "concept"))
            yield f"{name}, {title} dev: mention / concept F1", figures
            yield f"{name}, {title} dev: concept recall", f"{100 * system['concept']['recall']:.1f}"

            recognizer = make_recognizer(name, Vocabulary(compiled_path(vocab)))
            texts = [item.text for item in read_documents(Source(DATA / corpus / "train.pubtator.txt"))]
            yield f"{name}, {title} train: characters a CPU second, from cold", f"{_speed(recognizer, texts):,.0f}"
            texts = [item.text for item in read_documents(Source(gold))]
            speed = median(_speed(recognizer, texts) for _ in range(5))
            yield f"{name}, {title} dev: the same, the median of five passes", f"{speed:,.0f}"


def _speed(recognizer: Recognizer, texts: list[str]) -> float:
    start = time.process_time()
    for text in texts:
        recognizer.recognize(text)
    return sum(map(len, texts)) / (time.process_time() - start)
