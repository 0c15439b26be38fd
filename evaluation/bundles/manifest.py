from msgspec import Struct

from evaluation.design import Design
from evaluation.material import Setting
from vocabulary.overlays import Overlay
from vocabulary.subsets import Subset

FORMAT = "goldsmith-bundle"
# Raise this when an older Goldsmith would misread a bundle, or this one an older bundle.
FORMAT_VERSION = 1
UNPACKED_BYTES = 16_000_000_000

CHECKSUMS = "SHA256SUMS"
MANIFEST = "manifest.json"
ITEMS = "items.jsonl"


def outputs_file(run: int) -> str:
    return f"runs/{run}.jsonl"


def traces_file(run: int) -> str:
    return f"traces/{run}.jsonl"


class NamedVocabulary(Struct, frozen=True):
    name: str
    digest: str
    concepts: int
    names: int
    sources: list[str]
    # A licensed one is only named. Any other is in the bundle.
    licensed: bool

    @property
    def file(self) -> str:
        return f"vocabularies/{self.digest}.vocab"


class VocabularyUse(Struct, frozen=True):
    digest: str
    subset: Subset
    # Only what the study's own people added. It refers to the vocabulary by id.
    overlay: Overlay


class Versioned(Struct, frozen=True):
    """What the manifest of every version begins with."""

    format: str
    version: int


class Manifest(Versioned, frozen=True):
    # The version that made it.
    goldsmith: str
    design: Design
    setting: Setting
    vocabularies: list[NamedVocabulary]
    release_vocabulary: VocabularyUse | None
    run_vocabularies: dict[int, VocabularyUse | None]
    # For each analysis, a digest of its figures as the pages showed them.
    figures: dict[str, str]
