"""What a mention says besides its words."""

from collections.abc import Iterable, Mapping

from corpus.documents import Mention
from corpus.identifiers import NOT_IN_VOCABULARY, linked_ids
from vocabulary.lookup import Vocabulary


def concept_names(mentions: Iterable[Mention], vocabulary: Vocabulary | None) -> dict[str, str]:
    ids = {concept for mention in mentions for concept in linked_ids(mention)}
    return {given: concept.name for given in ids if vocabulary and (concept := vocabulary.with_id(given))}


def mention_details(mention: Mention, names: Mapping[str, str]) -> str:
    return ", ".join(each_detail(mention, names))


def each_detail(mention: Mention, names: Mapping[str, str]) -> list[str]:
    concepts = [f"{names[given]} {given}" if given in names else given for given in linked_ids(mention)]
    if NOT_IN_VOCABULARY in mention.concepts:
        concepts.append("not in the vocabulary")
    attributes = (name if value is True else f"{name}: {value}" for name, value in mention.attributes.items())
    return list(filter(None, [mention.label, *concepts, *attributes]))
