"""Downloading an open vocabulary from its publisher. Callers show the terms first."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from tempfile import TemporaryDirectory

from corpus.downloads import NotFoundError, download
from corpus.files import Source

_OBO = "https://purl.obolibrary.org/obo"


@dataclass(frozen=True)
class Publication:
    title: str
    publisher: str
    terms: str
    terms_url: str
    folder: str
    files: tuple[str, ...]


PUBLICATIONS = {
    "mesh": Publication(
        "MeSH",
        "the U.S. National Library of Medicine",
        "Free to use. Credit the NLM, do not suggest that it endorses your work, and state the version.",
        "https://www.nlm.nih.gov/databases/download/terms_and_conditions_mesh.html",
        "https://nlmpubs.nlm.nih.gov/projects/mesh/MESH_FILES/xmlmesh",
        ("desc{year}.gz", "supp{year}.gz"),
    ),
    "doid": Publication(
        "Disease Ontology",
        "the Disease Ontology project",
        "In the public domain (CC0 1.0).",
        "https://creativecommons.org/publicdomain/zero/1.0/",
        _OBO,
        ("doid.obo",),
    ),
    "mondo": Publication(
        "Mondo Disease Ontology",
        "the Monarch Initiative",
        "Free to use with credit (CC BY 4.0).",
        "https://creativecommons.org/licenses/by/4.0/",
        _OBO,
        ("mondo.obo",),
    ),
    "hpo": Publication(
        "Human Phenotype Ontology",
        "the HPO Consortium",
        "Free to use. Cite it, state the version, and do not alter its content.",
        "https://hpo.jax.org/app/license",
        _OBO,
        ("hp.obo",),
    ),
    "medic": Publication(
        "MEDIC",
        "the Comparative Toxicogenomics Database",
        "Not open. You must cite CTD, link to it from online uses, tell it of your use, and let it see what you "
        "publish. Commercial use needs its licence.",
        "https://ctdbase.org/about/legal.jsp",
        "https://ctdbase.org/reports",
        ("CTD_diseases.tsv.gz",),
    ),
}


@contextmanager
def downloaded(publication: Publication, on_bytes: Callable[[int], object]) -> Iterator[list[Source]]:
    """The publication's files, for as long as the block lasts."""
    address = os.environ.get("GOLDSMITH_VOCABULARY_MIRROR", "").rstrip("/") or publication.folder
    # A year's MeSH takes the place of the last one late in the year before.
    this_year = date.today().year
    editions = dict.fromkeys(
        tuple(name.format(year=year) for name in publication.files)
        for year in (this_year + 1, this_year, this_year - 1)
    )
    with TemporaryDirectory(prefix="goldsmith-") as folder:
        for tries_left, names in zip(reversed(range(len(editions))), editions, strict=True):
            try:
                for name in names:
                    download(f"{address}/{name}", Path(folder) / name, on_bytes)
            except NotFoundError:
                if not tries_left:
                    raise
            else:
                yield [Source(Path(folder) / name) for name in names]
                return
