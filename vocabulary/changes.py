"""What becomes of concept ids in another vocabulary."""

from collections.abc import Iterable
from itertools import chain

from msgspec import Struct

from vocabulary.concepts import Concept
from vocabulary.lookup import Vocabulary
from vocabulary.overlays import Overlay


class Change(Struct, frozen=True):
    id: str
    name: str
    # The concept that it was merged into, or "" if it is retired or absent.
    new_id: str = ""
    new_name: str = ""


def changes_of(ids: Iterable[str], old: Vocabulary, new: Vocabulary) -> list[Change]:
    changes = []
    for concept in filter(None, map(old.with_id, sorted(set(map(old.current_id, ids))))):
        if old.base.follow(concept.id) is None or concept.retired:
            continue
        successor = new.with_id(concept.id)
        if successor is None or successor.retired:
            changes.append(Change(concept.id, concept.name))
        elif old.current_id(successor.id) != concept.id:
            changes.append(Change(concept.id, concept.name, successor.id, successor.name))
    return changes


def orphans_of(overlay: Overlay, old: Vocabulary, new: Vocabulary) -> tuple[Concept, ...]:
    """The concepts that the overlay names or clusters and the new vocabulary lacks, each with the name that it had."""
    local = {added.id for added in overlay.concepts if added.names[0]}
    ids = dict.fromkeys([*(added.id for added in overlay.concepts), *chain(*overlay.clusters)])
    lacking = (i for i in ids if i not in local and not ((found := new.with_id(i)) and found.names))
    return tuple(Concept(i, (concept.name,)) for i in lacking if (concept := old.with_id(i)))


def carried_clusters(clusters: Iterable[tuple[str, ...]], new: Vocabulary) -> list[tuple[str, ...]]:
    """What is left of each, or (). A merged concept stays in the first of its clusters, so that they do not chain."""
    taken: set[str] = set()
    carried = []
    for cluster in clusters:
        ids = tuple(i for i in dict.fromkeys(map(new.current_id, cluster)) if i not in taken)
        carried.append(ids if len(ids) > 1 else ())
        taken.update(carried[-1])
    return carried
