from msgspec.structs import replace

from corpus.documents import Document, Mention
from vocabulary.lookup import Vocabulary


def with_concept_names(document: Document, vocabulary: Vocabulary) -> Document:
    """Add each linked concept's preferred name, for a reader who does not have the vocabulary."""

    def named(mention: Mention) -> Mention:
        names = tuple(concept.name if concept else "" for concept in map(vocabulary.with_id, mention.concepts))
        return replace(mention, names=names) if any(names) else mention

    return replace(
        document, annotations={name: list(map(named, given)) for name, given in document.annotations.items()}
    )
