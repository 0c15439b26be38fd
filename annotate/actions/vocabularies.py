"""Choosing a study's vocabulary, narrowing it and adding to it. Each change has the votes counted again."""

import secrets
import shutil
from collections.abc import Collection, Sequence
from itertools import count
from pathlib import Path
from typing import NamedTuple

from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import Q, QuerySet
from msgspec.structs import replace

from annotate.actions.history import record_event
from annotate.actions.studies import lock_study, new_rules_version
from annotate.models import Member, StoredVocabulary, Study, StudyVocabulary, VocabularyMove
from corpus.errors import InputError, excerpt
from vocabulary.changes import carried_clusters, orphans_of
from vocabulary.clusters import check_clusters, usable_clusters
from vocabulary.compiled.layout import Header, map_file, read_header
from vocabulary.concepts import Concept
from vocabulary.overlays import NOTHING_ADDED, Overlay
from vocabulary.subsets import WHOLE, Subset


def draft_path(name: str) -> Path:
    """Where to write a compiled file, so that moving it into place is atomic."""
    path = Path(default_storage.path(f"vocabularies/{name}.draft"))
    path.parent.mkdir(parents=True, exist_ok=True)
    return path


def keep_file(draft: Path, header: Header) -> StoredVocabulary:
    """Move the file into place, which is harmless if it is there already, and return its unsaved row."""
    file = f"vocabularies/{header.digest}.{header.version}.vocab"
    draft.replace(default_storage.path(file))
    name = " + ".join(f"{origin.name} {origin.version}".strip() for origin in header.origins)
    stored = StoredVocabulary(name=name[:255], file=file, concepts=header.concepts, names=header.names)
    stored.origins = header.origins
    stored.licensed = stored.must_be_licensed
    return stored


def install_vocabulary(*, path: Path) -> StoredVocabulary:
    """Take an operator's compiled file as it is."""
    header = read_header(map_file(path), path.name)
    stored = keep_file(shutil.copyfile(path, draft_path(secrets.token_hex(8))), header)
    stored.save()
    return stored


def reusable_vocabularies(me: Member) -> QuerySet[StoredVocabulary]:
    """Those that the operator installed, and those of the studies that this person coordinates."""
    mine = Member.objects.filter(user=me.user_id, is_coordinator=True).values("study")
    return StoredVocabulary.objects.filter(Q(study=None) | Q(study__in=mine))


def _adopt(by: Member, seen: StudyVocabulary | None, deed: str, **parts: object) -> None:
    with transaction.atomic():
        if lock_study(by.study_id).vocabulary_id != (seen.pk if seen else None):
            raise InputError("Someone changed the vocabulary at the same moment. Try again.")
        kept = {"stored": seen.stored, "subset": seen.subset, "overlay": seen.overlay} if seen else {}
        by.study.vocabulary = StudyVocabulary.objects.create(study=by.study, **(kept | parts))
        Study.objects.filter(pk=by.study_id).update(vocabulary=by.study.vocabulary, **new_rules_version())
        record_event(by=by, deed=deed)


def _current(by: Member) -> StudyVocabulary:
    if by.study.vocabulary is None:
        raise InputError("The study has no vocabulary yet.")
    return by.study.vocabulary


def adopt_first_vocabulary(*, by: Member, stored: StoredVocabulary) -> None:
    _adopt(by, None, f"set the vocabulary to {stored.name}", stored=stored, subset=WHOLE, overlay=NOTHING_ADDED)


def subset_after(move: VocabularyMove, current: StudyVocabulary) -> Subset:
    """The study's subset, if the other vocabulary has its types, sources and branches."""
    try:
        move.stored.open(current.subset)
    except InputError:
        return WHOLE
    return current.subset


class Carried(NamedTuple):
    overlay: Overlay
    # Those that become local concepts.
    orphans: tuple[Concept, ...]
    # Each cluster that loses a member, and what is left of it.
    shrunk: list[tuple[tuple[str, ...], tuple[str, ...]]]


def additions_after(move: VocabularyMove, current: StudyVocabulary) -> Carried:
    before, new = current.overlay, move.stored.open()
    orphans, clusters = orphans_of(before, current.opened, new), carried_clusters(before.clusters, new)
    shrunk = [(was, left) for was, left in zip(before.clusters, clusters, strict=True) if len(left) < len(was)]
    return Carried(Overlay((*orphans, *before.concepts), tuple(filter(None, clusters))), orphans, shrunk)


def move_vocabulary(*, by: Member, move: VocabularyMove) -> None:
    """Mentions keep their ids. A merged id stands for its successor, and a retired one for itself."""
    current = _current(by)
    subset, overlay = subset_after(move, current), additions_after(move, current).overlay
    merged = sum(bool(change.new_id) for change in move.changes)
    deed = f"moved to {move.stored.name}, with {merged:,} id(s) merged and {len(move.changes) - merged:,} retired"
    with transaction.atomic():
        _adopt(by, current, deed, stored=move.stored, subset=subset, overlay=overlay)
        move.delete()


def decline_move(*, move: VocabularyMove) -> None:
    move.delete()


@transaction.atomic
def mark_licensed(*, by: Member, licensed: bool) -> None:
    stored = _current(by).stored
    if stored.must_be_licensed and not licensed:
        raise InputError(f"{stored.name} may be used only under its licence.")
    StoredVocabulary.objects.filter(pk=stored.pk).update(licensed=licensed)
    record_event(by=by, deed=f"marked the vocabulary as {'licensed' if licensed else 'open'}")


def choose_subset(*, by: Member, subset: Subset) -> None:
    current = _current(by)
    current.stored.open(subset, current.overlay)
    if subset != current.subset:
        _adopt(by, current, "changed the vocabulary's subset", subset=subset)


def _change_overlay(by: Member, overlay: Overlay, deed: str) -> None:
    _adopt(by, _current(by), deed, overlay=overlay)


def add_concept(*, by: Member, names: Sequence[str], definition: str = "") -> str:
    """Return the new concept's id."""
    current = _current(by)
    # An id is never used twice in a study, because a mention may still hold it.
    earlier = StudyVocabulary.objects.filter(study=by.study).count()
    concept_id = next(i for n in count(earlier) if not current.opened.with_id(i := f"LOCAL:L{n}"))
    concept = Concept(concept_id, tuple(dict.fromkeys(names)), definition=definition)
    overlay = replace(current.overlay, concepts=(*current.overlay.concepts, concept))
    _change_overlay(by, overlay, f"added the local concept {excerpt(names[0])}")
    return concept_id


def add_synonym(*, by: Member, concept: Concept, name: str) -> None:
    overlay = _current(by).overlay
    if name.casefold() in map(str.casefold, concept.names):
        raise InputError(f"{excerpt(name)} is already a name of this concept.")
    overlay = replace(overlay, concepts=(*overlay.concepts, Concept(concept.id, ("", name))))
    _change_overlay(by, overlay, f"added {excerpt(name)} as a name of {concept.id}")


def add_cluster(*, by: Member, ids: Sequence[str]) -> None:
    current = _current(by)
    vocabulary = current.opened
    check_clusters([ids], vocabulary, taken=vocabulary.clusters)
    cluster = tuple(dict.fromkeys(map(vocabulary.current_id, ids)))
    overlay = replace(current.overlay, clusters=(*current.overlay.clusters, cluster))
    _change_overlay(by, overlay, f"made a cluster of {', '.join(cluster)}")


def adopt_clusters(*, by: Member, clusters: Collection[tuple[str, ...]]) -> str:
    """Take those of an imported corpus that the study can use, and say what became of them."""
    by.study.refresh_from_db(fields=["vocabulary"])
    if (current := by.study.vocabulary) is None:
        return f"its {len(clusters):,} cluster(s) are not in use, because the study has no vocabulary."
    if usable := usable_clusters(clusters, current.opened):
        overlay = replace(current.overlay, clusters=(*current.overlay.clusters, *usable))
        _change_overlay(by, overlay, f"imported {len(usable):,} cluster(s)")
    if len(usable) == len(clusters):
        return f"its {len(usable):,} cluster(s) were added."
    return (
        f"{len(usable):,} of its {len(clusters):,} cluster(s) were added. The rest are there already, or would chain."
    )


def remove_cluster(*, by: Member, cluster: tuple[str, ...]) -> None:
    overlay = _current(by).overlay
    overlay = replace(overlay, clusters=tuple(other for other in overlay.clusters if other != cluster))
    _change_overlay(by, overlay, f"removed the cluster of {', '.join(cluster)}")


def remove_addition(*, by: Member, added: Concept) -> None:
    """Removing a local concept removes its synonyms too. A mention that is linked to it keeps the id."""
    overlay = _current(by).overlay
    is_concept = bool(added.names[0])
    if is_concept and any(added.id in cluster for cluster in overlay.clusters):
        raise InputError("This concept is in a cluster. Remove the cluster first.")
    kept = tuple(other for other in overlay.concepts if other != added and not (is_concept and other.id == added.id))
    _change_overlay(by, replace(overlay, concepts=kept), f"removed {excerpt(added.names[0] or added.names[1])}")
