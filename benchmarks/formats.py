"""`goldsmith convert` to and from each format, at two sizes, to show that memory stays flat."""

from pathlib import Path

from msgspec.structs import replace

from benchmarks.tools import DATA, Figures, goldsmith
from corpus.files import Source
from corpus.formats.reading import read_documents
from corpus.formats.writing import WRITERS, write_documents

_SIZES = (1_000, 10_000)


def measure(folder: Path) -> Figures:
    real = list(read_documents(Source(DATA / "bc5cdr/train.pubtator.txt")))
    for size in _SIZES:
        write_documents((replace(real[n % len(real)], id=str(n)) for n in range(size)), folder / f"{size}.jsonl")
    for writer in WRITERS.values():
        written, read = [], []
        for size in _SIZES:
            path = folder / f"out{writer.extensions[0]}"
            written.append(goldsmith("convert", folder / f"{size}.jsonl", "--out", path))
            read.append(goldsmith("convert", path, "--out", folder / "back.jsonl"))
        for verb, (small, large) in (("Write", written), ("Read", read)):
            yield f"{verb} {writer.title}: 1,000 and 10,000 annotated abstracts", f"{small}; {large}"
