"""A study's gold, answers or run as documents, read in batches. Annotators appear only under their pseudonyms."""

from collections.abc import Iterator

from msgspec.structs import replace

from annotate.models.batches import in_batches
from annotate.models.exports import ExportChoices
from annotate.models.studies import Study
from annotate.models.vocabularies import StudyVocabulary
from corpus.documents import Document
from corpus.formats.writing import without_text
from vocabulary.naming import with_concept_names


def documents_for(study: Study, choices: ExportChoices) -> Iterator[Document]:
    vocabulary, documents = _contents(study, choices)
    if name := choices.annotator:
        documents = (replace(d, annotations={name: d.annotations[name]}) for d in documents if name in d.annotations)
    # A vocabulary's names may be under a licence, so they go out only when they are asked for.
    if vocabulary and choices.with_names:
        documents = (with_concept_names(document, vocabulary.opened) for document in documents)
    return documents if choices.with_texts else map(without_text, documents)


def _contents(study: Study, choices: ExportChoices) -> tuple[StudyVocabulary | None, Iterator[Document]]:
    if choices.content == "run":
        run = study.runs.get(number=choices.number)
        found = (row for batch in in_batches(run.rows.select_related("item")) for row in batch)
        return run.vocabulary, (row.item.as_document({run.recognizer: row.mentions}) for row in found)
    if choices.number is None:
        current = (row for batch in in_batches(study.fresh_consensus.select_related("item")) for row in batch)
        return study.vocabulary, (row.derived.as_document(row.item, choices.content) for row in current)
    release = study.releases.get(number=choices.number)
    frozen = (row for batch in in_batches(release.rows.select_related("item")) for row in batch)
    return release.vocabulary, (row.derived.as_document(row.item, choices.content) for row in frozen)
