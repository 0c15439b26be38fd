"""A study's gold, answers or run as documents, read in batches. Annotators appear only under their pseudonyms."""

from collections.abc import Iterator
from typing import Any

from django.db.models import QuerySet
from msgspec.structs import replace

from annotate.models.batches import in_batches
from annotate.models.exports import ExportChoices
from annotate.models.items import ItemContent
from annotate.models.studies import Study
from annotate.models.vocabularies import StudyVocabulary
from corpus.documents import FAILURE, Document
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
        found = _with_items(run.rows.all(), "mentions", "failure")
        return run.vocabulary, (
            item.as_document({}, **{FAILURE: failure}) if failure else item.as_document({run.recognizer: mentions})
            for item, mentions, failure in found
        )
    if choices.number is None:
        current = _with_items(study.fresh_consensus, "derived")
        return study.vocabulary, (derived.as_document(item, choices.content) for item, derived in current)
    release = study.releases.get(number=choices.number)
    frozen = _with_items(release.rows.all(), "derived")
    return release.vocabulary, (derived.as_document(item, choices.content) for item, derived in frozen)


def _with_items(rows: QuerySet[Any], *fields: str) -> Iterator[tuple[Any, ...]]:
    values = rows.values_list(*(f"item__{name}" for name in ItemContent._fields), *fields, "position", named=True)
    size = len(ItemContent._fields)
    return ((ItemContent._make(row[:size]), *row[size:-1]) for batch in in_batches(values) for row in batch)
