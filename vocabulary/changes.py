"""What becomes of concept ids in another vocabulary."""

from collections.abc import Iterable

from msgspec import Struct

from vocabulary.lookup import Vocabulary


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
