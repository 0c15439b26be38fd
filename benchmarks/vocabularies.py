"""A generated vocabulary of the size of UMLS: 10,000,000 names of 3,000,000 concepts, made of MeSH's words."""

import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from random import Random
from statistics import median, quantiles

import psutil

from benchmarks.tools import DATA, Figures, goldsmith, seconds
from corpus.files import Source
from corpus.formats.reading import read_documents
from recognizers import make_recognizer
from vocabulary.lookup import Vocabulary
from vocabulary.reading import Reading
from vocabulary.search import search
from vocabulary.sources import read_sources
from vocabulary.subsets import WHOLE, Subset

CONCEPTS, NAMES = 3_000_000, 10_000_000
_TYPES = [f"T{number:03}" for number in range(1, 128)]
_SOURCES = [f"SRC{number}" for number in range(100)]
_DISORDERS = Subset(types=("Disorders,-T033",))


def _mesh_names() -> list[str]:
    concepts = read_sources([Source(DATA / "vocabularies/mesh-2024.tsv.gz")], Reading())
    return [name for concept in concepts for name in concept.names]


def generate(folder: Path) -> None:
    """MeSH's own names, and then runs of its words at their own frequencies. One name in ten has a code as well."""
    random, real = Random(3), _mesh_names()
    words = " ".join(real).split()
    with (
        (folder / "MRCONSO.RRF").open("w") as names,
        (folder / "MRSTY.RRF").open("w") as types,
        (folder / "MRREL.RRF").open("w") as relations,
        (folder / "MRDEF.RRF").open("w") as definitions,
    ):
        for number in range(CONCEPTS):
            cui, stem = f"C{number:07}", random.choices(words, k=random.randint(1, 5))
            for place in range(NAMES * (number + 1) // CONCEPTS - NAMES * number // CONCEPTS):
                parts = [*stem, *random.choices(words, k=random.randint(1, 3))]
                parts += [f"{random.choice(words)[:3]}{random.randrange(1000)}"] * (random.random() < 0.1)
                name = real[number] if number < len(real) and not place else " ".join(random.sample(parts, len(parts)))
                names.write(
                    f"{cui}|ENG|{'PS'[place > 0]}|L1|PF|S1|Y|A1||||{random.choice(_SOURCES)}|PT|1|{name}|0|N||\n"
                )
            types.write(f"{cui}|{(kind := random.choice(_TYPES))}|A1|Type {kind}|AT1||\n")
            for relation in ("PAR", "CHD", "RO", "RO"):
                relations.write(
                    f"{cui}|A1|AUI|{relation}|C{random.randint(0, number):07}|A2|AUI||R1||SRC1|SRC1|||N||\n"
                )
            if number % 10 == 0:
                definitions.write(f"{cui}|A1|AT1||SRC1|{' '.join(random.choices(words, k=25))}|N||\n")


def _queries() -> dict[str, list[str]]:
    random = Random(4)
    names = [name for name in random.sample(_mesh_names(), 2000) if len(name) > 6][:300]

    def mistyped(name: str) -> str:
        place = random.randrange(1, len(name) - 1)
        return name[:place] + name[place + 1] + name[place] + name[place + 2 :]

    kinds: dict[str, Callable[[str], str]] = {
        "an id": lambda name: f"C{random.randrange(CONCEPTS):07}",
        "a name": str.lower,
        "as it is typed": lambda name: name[: random.randint(1, len(name))],
        "word prefixes": lambda name: " ".join(word[:4] for word in name.split()[::-1][:3]),
        "a typo": mistyped,
    }
    return {kind: list(map(make, names)) for kind, make in kinds.items()}


def use(path: Path, subset: Subset, queries: dict[str, list[str]], texts: list[str]) -> list[tuple[str, str]]:
    """In a new process, so that nothing is loaded yet."""
    start = time.perf_counter()
    vocabulary = Vocabulary(path, subset)
    vocabulary.named("migraine")
    figures = [("open, and look up a name", f"{time.perf_counter() - start:.3f} s")]
    for kind, asked in queries.items():
        times = [1000 * seconds(partial(search, vocabulary, query)) for query in asked]
        figures.append(
            (f"search for {kind}: median, 95th percentile", f"{median(times):.1f}, {quantiles(times, n=20)[-1]:.1f} ms")
        )
    recognizer = make_recognizer("dictionary", vocabulary)
    elapsed = seconds(lambda: list(map(recognizer.recognize, texts)))
    figures.append(("dictionary: characters a second, from cold", f"{sum(map(len, texts)) / elapsed:,.0f}"))
    memory = psutil.Process().memory_info()
    return [
        *figures,
        ("memory that is not the mapped file, after all that", f"{(memory.rss - memory.shared) / 1e6:.0f} MB"),
    ]


def measure_use(path: Path) -> Figures:
    texts = [item.text for item in read_documents(Source(DATA / "ncbi-disease/train.pubtator.txt"))]
    queries = _queries()
    for name, subset in {"All": WHOLE, "Disorders": _DISORDERS}.items():
        with ProcessPoolExecutor(1, get_context("spawn")) as fresh:
            yield from (
                (f"{name}: {work}", figure) for work, figure in fresh.submit(use, path, subset, queries, texts).result()
            )


def measure(folder: Path) -> Figures:
    (release := folder / "META").mkdir()
    generate(release)
    compiled = folder / "umls.vocab"
    yield f"vocab build: {NAMES:,} names", str(goldsmith("vocab", "build", release, "--out", compiled))
    yield "The compiled file", f"{compiled.stat().st_size / 1e6:,.0f} MB"
    yield "vocab search, the whole command", f"{goldsmith('vocab', 'search', compiled, 'alzh dis').seconds:.2f} s"
    yield from measure_use(compiled)
