"""Where one annotator's answer differs from the gold, to show to that annotator."""

from collections.abc import Sequence

from msgspec import Struct

from corpus.documents import Document, Mention
from corpus.identifiers import linked_ids
from evaluation.cleaning import clean_answers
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


def differences(
    text: str, gold: Sequence[Mention], given: Sequence[Mention], vocabulary: Vocabulary | None
) -> Differences:
    if any(not mention.spans for mention in (*gold, *given)):
        cleaned = clean_answers(Document("", text, {}, {"": list(given)}), vocabulary)[0][""]
        wanted, found = judge_phrases(gold, cleaned, None, vocabulary)
        return Differences(
            [Mention(concept.text) for concept in wanted if concept.match is Match.EXACT],
            [Mention(concept.text) for concept in wanted if concept.match is not Match.EXACT],
            [Mention(concept.text) for concept in found if concept.match is not Match.EXACT],
        )

    ids = standard_ids([concept for mention in (*gold, *given) for concept in linked_ids(mention)], vocabulary)

    def agrees(first: Mention, second: Mention) -> bool:
        # Whoever does not link, or label, is not compared on that.
        links = [{ids[concept] for concept in linked_ids(mention)} for mention in (first, second) if mention.concepts]
        labels = {mention.label.casefold() for mention in (first, second) if mention.label}
        return len(labels) < 2 and all(link == links[0] for link in links)

    unmatched: dict[object, list[Mention]] = {}
    for mention in given:
        unmatched.setdefault(mention.spans, []).append(mention)
    agreed: list[Mention] = []
    missed: list[Mention] = []
    for mention in gold:
        if same := next((other for other in unmatched.get(mention.spans, ()) if agrees(mention, other)), None):
            unmatched[mention.spans].remove(same)
        (agreed if same else missed).append(mention)
    return Differences(agreed, missed, [mention for mentions in unmatched.values() for mention in mentions])
