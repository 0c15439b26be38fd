"""The answers behind a candidate."""

from collections.abc import Sequence

from msgspec import Struct

from corpus.documents import Answers, Mention
from evaluation.cleaning import Change
from evaluation.consensus import Candidate
from evaluation.consensus.extents import visible_spans
from evaluation.disputes import versions_of


class Vote(Struct, frozen=True):
    annotator: str
    mention: Mention
    # How cleaning made it from what was typed, if it did.
    change: Change | None


def votes_for(candidate: Candidate, cleaned: Answers, changes: Sequence[Change]) -> list[Vote]:
    marked = {visible_spans(version.mention) for version in versions_of(candidate)} - {()}
    made = {(change.annotator, phrase): change for change in changes for phrase in change.cleaned}

    def voted(mention: Mention) -> bool:
        if marked:
            return visible_spans(mention) in marked
        if not mention.text:
            return any(concept in given for given in mention.concepts for concept in candidate.mention.concepts)
        return mention.text in candidate.phrasings

    return [
        Vote(annotator, mention, made.get((annotator, mention.text)))
        for annotator in candidate.annotators
        for mention in filter(voted, cleaned[annotator])
    ]
