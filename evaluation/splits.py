"""Train, dev and test, and what every analysis of runs must keep to: no early look at test, and one set of clusters."""

from collections.abc import Iterator
from dataclasses import replace as with_fields
from functools import lru_cache

from msgspec.structs import replace

from evaluation.material import Material, Setting, StudyItem
from vocabulary.lookup import Vocabulary

TRAIN, DEV, TEST = "train", "dev", "test"
_BEGINNINGS = {"train": TRAIN, "dev": DEV, "val": DEV, "test": TEST, "holdout": TEST, "heldout": TEST, "eval": TEST}


def split_of(item: StudyItem) -> str:
    """Under its usual name, so that "Testing" and "held-out" are hidden too. Empty for an item without one."""
    return standard_split(str(item.meta.get("split") or ""))


@lru_cache(maxsize=256)
def standard_split(split: str) -> str:
    folded = "".join(filter(str.isalnum, split.casefold()))
    return next((name for beginning, name in _BEGINNINGS.items() if folded.startswith(beginning)), split)


def is_hidden(item: StudyItem, setting: Setting) -> bool:
    return setting.hides_test and split_of(item) == TEST


def on_equal_terms(material: Material) -> Material:
    """The material as any figure about runs may see it. Applying this twice changes nothing.

    Until the settings are frozen, no run has output on a test item. Its gold and answers stay, for agreement.
    Each run keeps the vocabulary in which its links mean something, under the clusters that all the runs share.
    """
    release = material.vocabulary
    clusters = [*dict.fromkeys(release.clusters.values() if release else ()), *material.setting.clusters]

    def clustered(own: Vocabulary | None) -> Vocabulary | None:
        vocabulary = own or release
        return vocabulary and vocabulary.with_clusters(clusters)

    def items() -> Iterator[StudyItem]:
        return (replace(item, outputs={}) if is_hidden(item, material.setting) else item for item in material.items())

    vocabularies = {run.number: clustered(material.run_vocabularies.get(run.number)) for run in material.setting.runs}
    return with_fields(material, items=items, run_vocabularies=vocabularies)
