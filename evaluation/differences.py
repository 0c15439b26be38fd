"""Where one annotator's answer differs from the gold, to show to that annotator."""

from collections.abc import Sequence

from msgspec import Struct

from corpus.documents import Mention
from corpus.identifiers import linked_ids
from evaluation.cleaning import Cleaner
from evaluation.phrase_matching import Match, judge_phrases
from evaluation.sameness import standard_ids
from vocabulary.lookup import Vocabulary


class Differences(Struct, frozen=True):
    agreed: list[Mention]
    missed: list[Mention]
    extra: list[Mention]

    @property
    def mentions(self) -> int:
        """Those of both sides, which is the denominator of F1."""
        return 2 * len(self.agreed) + len(self.missed) + len(self.extra)


class Asked(Struct, frozen=True):
    """What the annotator was to give besides spans and labels. They are compared on nothing else."""

    links: bool
    attributes: Sequence[str]
    # The rules that the study does not clean listed concepts by.
    cleaning_off: Sequence[str] = ()


def differences(
    text: str, gold: Sequence[Mention], given: Sequence[Mention], vocabulary: Vocabulary | None, asked: Asked
) -> Differences:
    if any(not mention.spans for mention in (*gold, *given)):
        cleaned = Cleaner(vocabulary, asked.cleaning_off).clean(text, {"": list(given)}).answers[""]
        wanted, found = judge_phrases(gold, cleaned, None, vocabulary)
        return Differences(
            [Mention(concept.text) for concept in wanted if concept.match is Match.EXACT],
            [Mention(concept.text) for concept in wanted if concept.match is not Match.EXACT],
            [Mention(concept.text) for concept in found if concept.match is not Match.EXACT],
        )

    ids = standard_ids([concept for mention in (*gold, *given) for concept in linked_ids(mention)], vocabulary)

    def agrees(wanted: Mention, found: Mention) -> bool:
        links = [(bool(m.concepts), {ids[concept] for concept in linked_ids(m)}) for m in (wanted, found)]
        return (
            len({mention.label.casefold() for mention in (wanted, found) if mention.label}) < 2
            and (not asked.links or not wanted.concepts or links[0] == links[1])
            and all(wanted.attributes.get(name) == found.attributes.get(name) for name in asked.attributes)
        )

    unmatched: dict[object, list[Mention]] = {}
    for mention in given:
        unmatched.setdefault(mention.spans, []).append(mention)
    agreed: list[Mention] = []
    missed: list[Mention] = []
    for mention in gold:
        if same := next((other for other in unmatched.get(mention.spans, ()) if agrees(mention, other)), None):
            unmatched[mention.spans].remove(same)
        (agreed if same else missed).append(same or mention)
    return Differences(agreed, missed, [mention for mentions in unmatched.values() for mention in mentions])
