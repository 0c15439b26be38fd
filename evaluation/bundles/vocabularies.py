"""Giving a bundle's release and runs the vocabularies that they had."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path

from corpus.errors import InputError
from evaluation.bundles.manifest import NamedVocabulary, VocabularyUse
from evaluation.bundles.reading import Bundle
from vocabulary.lookup import Vocabulary

_SAME = "Build it from the same edition and sources. A table must also have the same file name."


def named(name: str, vocabulary: Vocabulary, *, licensed: bool) -> NamedVocabulary:
    header = vocabulary.header
    return NamedVocabulary(name, header.digest, header.concepts, header.names, header.sources, licensed)


def _described(one: NamedVocabulary) -> str:
    sources = f" from {', '.join(one.sources[:12])}{', …' * (len(one.sources) > 12)}" if one.sources else ""
    return f"{one.concepts:,} concepts and {one.names:,} names{sources}; digest {one.digest[:12]}"


def open_vocabularies(
    bundle: Bundle, given: Mapping[str, Path], folder: Path
) -> tuple[Vocabulary | None, dict[int, Vocabulary | None]]:
    """The release's and each run's. `given` has compiled files by what the user calls them; `folder` takes the rest."""
    manifest = bundle.manifest
    wanted = {one.digest: one for one in manifest.vocabularies}
    paths = {}
    for name, path in given.items():
        found = named(name, Vocabulary(path), licensed=False)
        if found.digest not in wanted:
            used = "; and ".join(f"{one.name} ({_described(one)})" for one in wanted.values())
            raise InputError(
                f"{name} ({_described(found)}) is not the study’s vocabulary, and would give other figures. "
                + (f"The study used {used}. {_SAME}" if used else "The study used none, so leave out --vocab.")
            )
        paths[found.digest] = path
    for place, one in enumerate(one for one in manifest.vocabularies if one.digest not in paths):
        if one.licensed:
            raise InputError(
                f"The study used {one.name} ({_described(one)}). It is licensed, so the bundle does not include it. "
                "Name your own copy with --vocab."
            )
        bundle.extract(one.file, path := folder / f"{place}.vocab")
        paths[one.digest] = path

    @cache
    def opened(use: VocabularyUse | None) -> Vocabulary | None:
        if use and use.digest not in paths:
            raise InputError("The bundle uses a vocabulary that it does not name. It has been changed.")
        return Vocabulary(paths[use.digest], use.subset, use.overlay) if use else None

    runs = {run.number: opened(manifest.run_vocabularies.get(run.number)) for run in manifest.setting.runs}
    return opened(manifest.release_vocabulary), runs
