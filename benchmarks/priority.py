"""The Priority Model: its figures on MeSH, its accuracy and speed as a recognizer, and training at the paper's size."""

import json
import time
from pathlib import Path
from random import Random

from benchmarks.tools import DATA, Figures, goldsmith
from corpus.files import Source
from corpus.formats.reading import read_documents
from recognizers import make_recognizer
from recognizers.priority.names import concepts_in, concepts_outside, names_of
from recognizers.trained import UNWATCHED
from vocabulary.loading import compiled_path
from vocabulary.lookup import Vocabulary
from vocabulary.subsets import Subset

_MESH, _DISEASES = DATA / "vocabularies/mesh-2024.tsv.gz", "C*,F03"
_CORPORA = {"NCBI Disease": ("ncbi-disease", "medic-2012.tsv.gz"), "BC5CDR": ("bc5cdr", "CTD_diseases.tsv.gz")}
# The paper's D, and enough of N to make 4,600,000 once short and shared names are gone.
_GENERATED = {"Disease": 333_000, "Other": 4_275_000}


def measure(folder: Path) -> Figures:
    yield from _on_mesh(folder)
    for title, (corpus, vocab) in _CORPORA.items():
        yield from _as_a_recognizer(folder, title, DATA / corpus, DATA / "vocabularies" / vocab)
    yield from at_the_papers_size(folder)


def _on_mesh(folder: Path) -> Figures:
    trained = goldsmith("train", "priority", "--vocab", _MESH, "--types", _DISEASES, "--out", folder / "m", "--json")
    report = json.loads(trained.output)
    yield "MeSH: names in D and in N", f"{report['names']:,} and {report['other_names']:,}"
    for folds in ("name", "concept"):
        figures = " / ".join(f"{100 * figure:.1f}" for figure in report[f"by_{folds}"].values())
        yield f"MeSH, folds by {folds}: average precision / break-even", figures


def _as_a_recognizer(folder: Path, title: str, corpus: Path, vocab: Path) -> Figures:
    model, run, gold, train = (
        folder / "model",
        folder / "run.jsonl",
        corpus / "dev.pubtator.txt",
        corpus / "train.pubtator.txt",
    )
    label = ("--label", "Disease") if title == "BC5CDR" else ()
    medline = [part for path in sorted(DATA.glob("unlabelled/*.[cx]*")) for part in ("--corpus", path)]
    trainings = {
        "MeSH": ("--negatives", _MESH),
        "MeSH, MEDLINE": ("--negatives", _MESH, *medline),
        "MeSH, train": ("--negatives", _MESH, "--corpus", train, *label),
        "train alone": ("--corpus", train, *label),
    }
    for inputs, options in trainings.items():
        yield (
            f"{title}, {inputs}: training",
            str(goldsmith("train", "priority", "--vocab", vocab, *options, "--out", model)),
        )
        for setting in ("--as-published", "--no-as-published"):
            goldsmith("recognize", gold, "--with", model, "--vocab", vocab, setting, "--out", run)
            [system] = json.loads(goldsmith("score", gold, run, "--vocab", vocab, *label, "--json").output)["systems"]
            figures = " / ".join(f"{100 * system[level]['f1']:.1f}" for level in ("mention", "concept"))
            yield f"  dev, {setting}: mention / concept F1", figures

        texts = [item.text for item in read_documents(Source(gold))]
        recognizer = make_recognizer("priority", Vocabulary(compiled_path(vocab)), model=model)
        start = time.process_time()
        for text in texts:
            recognizer.recognize(text)
        yield (
            "  dev: characters a CPU second, from cold",
            f"{sum(map(len, texts)) / (time.process_time() - start):,.0f}",
        )


def generate(path: Path) -> None:
    """Distinct names of two to seven of MeSH's words, at each class's frequencies, and ending as its names do.

    One in five has a code as well, because UMLS has many more distinct tokens than MeSH.
    """
    random, mesh = Random(5), Vocabulary(compiled_path(_MESH), Subset((_DISEASES,)))
    with path.open("w", encoding="utf-8") as file:
        file.write("id\tname\tsynonyms\ttypes\n")
        for (kind, wanted), concepts in zip(
            _GENERATED.items(), (concepts_in(mesh), concepts_outside(mesh, None)), strict=True
        ):
            real = [key.split() for key in names_of(concepts, UNWATCHED)]
            words, made = [word for name in real for word in name], dict[str, None]()
            while len(made) < wanted:
                parts = random.choices(words, k=random.randint(1, 6))
                parts += [f"{random.choice(words)[:3]}{random.randrange(1000)}"] * (random.random() < 0.2)
                made[" ".join([*parts, random.choice(real)[-1]])] = None
            names = list(made)
            for first in range(0, wanted, 3):
                file.write(f"{kind}{first}\t{names[first]}\t{'|'.join(names[first + 1 : first + 3])}\t{kind}\n")


def at_the_papers_size(folder: Path) -> Figures:
    generate(source := folder / "generated.tsv")
    yield "Generated names: vocab build", str(goldsmith("vocab", "build", source, "--out", vocab := folder / "v"))
    model = folder / "model"
    trained = goldsmith("train", "priority", "--vocab", vocab, "--types", "Disease", "--out", model, "--json")
    report = json.loads(trained.output)
    yield (
        f"Training on {report['names'] + report['other_names']:,} of them, with {report['tokens']:,} tokens",
        str(trained),
    )
    yield "That model", f"{model.stat().st_size / 1e6:.0f} MB"
