"""How far annotators agree: pooled over items, and only between people who answered the same item."""

from collections.abc import Iterable, Iterator

from corpus.documents import Document, Mention
from evaluation.agreement.results import Agreement, AgreementResult, PairAgreement
from evaluation.material import Material, Setting, StudyItem, Tags
from vocabulary.lookup import Vocabulary

__all__ = [
    "Agreement",
    "AgreementResult",
    "PairAgreement",
    "fields_given",
    "material_from",
    "measure",
    "measure_agreement",
]


def measure(material: Material, tags: Tags) -> AgreementResult:
    from evaluation.agreement.breakdowns import measure_all

    return measure_all(material, tags)


def measure_agreement(documents: Iterable[Document], vocabulary: Vocabulary | None) -> dict[str, Agreement]:
    """The figures at each level, for answers that need no cleaning."""
    return measure(material_from(documents, vocabulary), Tags()).levels


def material_from(documents: Iterable[Document], vocabulary: Vocabulary | None) -> Material:
    def items() -> Iterator[StudyItem]:
        return (StudyItem(n, d.id, d.text, d.meta, cleaned=d.annotations) for n, d in enumerate(documents, 1))

    return Material(Setting(), items, vocabulary, {})


def fields_given(mentions: Iterable[Mention]) -> set[str]:
    given = set()
    for mention in mentions:
        given.update(
            [field for field in ("text", "spans", "concepts", "label", "attributes") if getattr(mention, field)]
        )
    return given
