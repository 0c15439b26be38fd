"""Opening whatever a user calls a vocabulary: a compiled file, or a source to compile once."""

import hashlib
import os
from collections.abc import Iterable
from itertools import chain
from pathlib import Path

from platformdirs import user_cache_path

from corpus.files import Source
from vocabulary.compiled import Vocabulary
from vocabulary.compiler import compile_vocabulary
from vocabulary.layout import FORMAT_VERSION, Header, is_compiled
from vocabulary.table import read_table


def build_vocabulary(sources: Iterable[Source], path: Path) -> Header:
    return compile_vocabulary(chain.from_iterable(map(read_table, sources)), path)


def load_vocabulary(source: Source, types: Iterable[str] = ()) -> Vocabulary:
    if is_compiled(source.path):
        return Vocabulary(source.path, types)
    with source.path.open("rb") as file:
        digest = hashlib.file_digest(file, "sha256").hexdigest()
    cache = Path(os.environ.get("GOLDSMITH_CACHE") or user_cache_path("goldsmith"))
    compiled = cache / f"{digest}.{FORMAT_VERSION}.vocab"
    if not compiled.exists():
        cache.mkdir(parents=True, exist_ok=True)
        build_vocabulary([source], compiled)
    return Vocabulary(compiled, types)
