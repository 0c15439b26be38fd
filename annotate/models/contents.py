"""A study's gold, answers or run as documents, read in batches. Annotators appear only under their pseudonyms."""

from collections.abc import Iterator
from typing import Any

import msgspec
from django.db.models import ExpressionWrapper, F, QuerySet, TextField
from msgspec.structs import replace

from annotate.models.batches import in_batches
from annotate.models.exports import ExportChoices
from annotate.models.items import ItemContent
from annotate.models.studies import Study
from annotate.models.vocabularies import StudyVocabulary
from corpus.documents import FAILURE, Document, Mention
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
        return study.vocabulary, _derived_documents(study.fresh_consensus, choices.content)
    release = study.releases.get(number=choices.number)
    return release.vocabulary, _derived_documents(release.rows.all(), choices.content)


class _Parts(msgspec.Struct, gc=False):
    """Of a `Derived`, still as JSON. Building the parts that a file does not hold would be most of the work."""

    typed: dict[str, msgspec.Raw] = {}
    cleaned: dict[str, msgspec.Raw] = {}
    gold: msgspec.Raw = msgspec.Raw(b"[]")


def _derived_documents(rows: QuerySet[Any], content: str) -> Iterator[Document]:
    parts_of, mentions_of = msgspec.json.Decoder(_Parts).decode, msgspec.json.Decoder(list[Mention]).decode
    for item, stored in _with_items(rows.annotate(stored=ExpressionWrapper(F("derived"), TextField())), "stored"):
        parts = parts_of(stored)
        if content == "gold":
            yield item.with_gold(mentions_of(parts.gold), len(parts.typed))
        else:
            answers = parts.typed if content == "typed" else parts.cleaned
            yield item.as_document({annotator: mentions_of(answer) for annotator, answer in answers.items()})


def _with_items(rows: QuerySet[Any], *fields: str) -> Iterator[tuple[Any, ...]]:
    values = rows.values_list(*(f"item__{name}" for name in ItemContent._fields), *fields, "position", named=True)
    size = len(ItemContent._fields)
    return ((ItemContent._make(row[:size]), *row[size:-1]) for batch in in_batches(values) for row in batch)
