"""Opening whatever a user calls a vocabulary: a compiled file, or a source to compile once."""

import hashlib
import os
from collections.abc import Iterable
from pathlib import Path

from platformdirs import user_cache_path

from corpus.errors import InputError
from corpus.files import Notes, Source, replacing
from vocabulary.clusters import check_clusters
from vocabulary.compiled.layout import FORMAT_VERSION, MAGIC, Header
from vocabulary.lookup import Vocabulary
from vocabulary.overlays import NOTHING_ADDED, read_overlay
from vocabulary.reading import Reading, Selection, Watcher, unwatched
from vocabulary.subsets import WHOLE, Subset

_LARGEST_HASHED = 64_000_000


def open_vocabulary(
    path: Path | str,
    subset: Subset = WHOLE,
    overlay: Path | str | None = None,
    *,
    notes: Notes | None = None,
    watch: Watcher = unwatched,
) -> Vocabulary:
    for given in (given for given in (path, overlay) if given is not None and not Path(given).exists()):
        raise InputError(f"There is no file {given}.")
    added = read_overlay(Source(Path(overlay), notes=notes or Notes())) if overlay else NOTHING_ADDED
    vocabulary = Vocabulary(compiled_path(Path(path), notes, watch), subset, added)
    check_clusters(added.clusters, vocabulary)
    return vocabulary


def build_vocabulary(
    sources: Iterable[Source], path: Path, selection: Selection | None = None, watch: Watcher = unwatched
) -> Header:
    from vocabulary.compiled.compiler import compile_vocabulary
    from vocabulary.sources import read_sources

    reading = Reading(selection or Selection())
    with replacing(path) as file:
        return compile_vocabulary(read_sources(sources, reading), file, reading, watch)


def compiled_path(path: Path, notes: Notes | None = None, watch: Watcher = unwatched) -> Path:
    """The file itself if it is compiled, and otherwise its compiled copy in the cache."""
    if path.is_file():
        with path.open("rb") as file:
            if file.read(len(MAGIC)) == MAGIC:
                return path
    cache = Path(os.environ.get("GOLDSMITH_CACHE") or user_cache_path("goldsmith"))
    compiled = cache / f"{_fingerprint(path)}.{FORMAT_VERSION}.vocab"
    if not compiled.exists():
        cache.mkdir(parents=True, exist_ok=True)
        build_vocabulary([Source(path, notes=notes or Notes())], compiled, watch=watch)
    return compiled


def _fingerprint(path: Path) -> str:
    digest = hashlib.sha256()
    for file in sorted(filter(Path.is_file, path.rglob("*"))) if path.is_dir() else [path]:
        status = file.stat()
        # Reading all of UMLS to see whether it has changed would take a minute.
        large = f"{file.resolve()} {status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}".encode()
        digest.update(os.fsencode(file.name) + (large if status.st_size > _LARGEST_HASHED else file.read_bytes()))
    return digest.hexdigest()
