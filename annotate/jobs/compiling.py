"""Getting a vocabulary ready for a study: from uploads, from its publisher, or from another study."""

from collections.abc import Iterable, Iterator, Sequence

import msgspec

from annotate.actions.jobs import discard_upload
from annotate.actions.vocabularies import adopt_first_vocabulary, draft_path, keep_file
from annotate.jobs.attempts import Attempt
from annotate.models import Member, StoredVocabulary, Study, StudyVocabulary, Upload, VocabularyMove
from annotate.models.batches import in_batches
from corpus.files import Source
from corpus.identifiers import linked_ids
from vocabulary.changes import changes_of
from vocabulary.concepts import Concept
from vocabulary.loading import build_vocabulary
from vocabulary.publishers import PUBLICATIONS, downloaded
from vocabulary.reading import Selection


def prepare_vocabulary(attempt: Attempt) -> None:
    arguments = attempt.job.arguments
    uploads = list(Upload.objects.filter(pk__in=arguments.get("uploads", ())).order_by("pk"))
    if "stored" in arguments:
        stored = StoredVocabulary.objects.get(pk=arguments["stored"])
        stored.pk = None
    elif "publication" in arguments:
        attempt.expect(None, "kilobytes downloaded")
        with downloaded(PUBLICATIONS[arguments["publication"]], lambda size: attempt.advance(size // 1000)) as sources:
            stored = compile_sources(attempt, sources, Selection())
    else:
        stored = compile_sources(
            attempt, [upload.source() for upload in uploads], msgspec.convert(arguments["selection"], Selection)
        )

    by = Member.objects.select_related("study__vocabulary__stored").get(pk=arguments["by"])
    stored.study, current = by.study, by.study.vocabulary
    ids = _ids_in_use(attempt, by.study, current) if current else set()
    changes = changes_of(ids, current.opened, stored.open()) if current else []
    with attempt.finishing():
        stored.save()
        if current:
            move = {"stored": stored, "ids_in_use": len(ids), "changes": changes}
            VocabularyMove.objects.update_or_create(study=by.study, defaults=move)
        else:
            adopt_first_vocabulary(by=by, stored=stored)
        for upload in uploads:
            discard_upload(upload=upload)


def compile_sources(attempt: Attempt, sources: Sequence[Source], selection: Selection) -> StoredVocabulary:
    def watch(concepts: Iterable[Concept], total: int | None) -> Iterator[Concept]:
        attempt.expect(total, "concepts indexed" if total else "records read")
        for concept in concepts:
            attempt.advance()
            yield concept

    draft = draft_path(f"job-{attempt.job.pk}-{attempt.job.attempt}")
    stored = keep_file(draft, build_vocabulary(sources, draft, selection, watch))
    stored.notes = [note for source in sources for note in source.notes]
    return stored


def _ids_in_use(attempt: Attempt, study: Study, current: StudyVocabulary) -> set[str]:
    """Those of the answers, the consensus and the gold, of the subset, and of the overlay."""
    overlay = current.overlay
    ids = {*current.subset.branches, *(added.id for added in overlay.concepts)}.union(*overlay.clusters)
    attempt.expect(study.consensus.count(), "items checked")
    for rows in in_batches(study.consensus.all()):
        for derived in (row.derived for row in rows):
            mentions = [*derived.gold, *(outcome.candidate.mention for outcome in derived.outcomes)]
            mentions += [mention for answer in derived.typed.values() for mention in answer]
            ids.update(concept for mention in mentions for concept in linked_ids(mention))
        attempt.advance(len(rows))
    return set(map(current.opened.current_id, ids))
