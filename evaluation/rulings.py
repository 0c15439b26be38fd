"""The rulings that one choice of an adjudicator amounts to."""

from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from corpus.documents import Mention, quote
from corpus.errors import InputError
from corpus.words import phrase_key
from evaluation.adjudication import Outcome, Ruling, Seen, Verdict
from evaluation.disputes import description, digest, versions_of


class Docket(Struct, frozen=True):
    """One item as it lies before an adjudicator."""

    text: str
    outcomes: Sequence[Outcome]
    voters: int

    def token(self, place: int) -> int:
        """Names an outcome as it stands: another vote or decision gives it another token."""
        outcome = self.outcomes[place]
        mention, decided = outcome.candidate.mention, outcome.ruling and outcome.ruling.id
        return digest([mention.spans, description(mention), Seen.of(outcome.candidate, self.voters).ballots, decided])

    def place_with(self, token: int) -> int | None:
        return next((place for place in range(len(self.outcomes)) if self.token(place) == token), None)

    def place_named(self, words: str, start: int | None) -> int | None:
        """The mark that covers this offset or, failing that, the listed concept with these words."""
        key = phrase_key(words)
        found = {}
        for place, outcome in enumerate(self.outcomes):
            mention = outcome.gold or outcome.candidate.mention
            same_words = key in map(phrase_key, (mention.text, *outcome.candidate.phrasings))
            if any(a <= start < b for a, b in mention.spans) if mention.spans and start is not None else same_words:
                found[place] = same_words
        return max(found, key=found.__getitem__, default=None)

    def rule(self, place: int, verdict: Verdict, replacement: Mention | None = None) -> list[Ruling]:
        """Picking a version also rejects the undecided mentions that others gave in its stead."""
        outcome = self.outcomes[place]
        if verdict is Verdict.ACCEPT and not can_be_accepted(outcome):
            raise InputError("The annotators gave this in several ways. Pick one of them.")
        rivals = outcome.dispute.rivals if verdict is Verdict.PICK and outcome.dispute else []
        rejected = [self._ruling(rival, Verdict.REJECT) for rival in rivals if not self.outcomes[rival].rulings]
        return [self._ruling(place, verdict, replacement), *rejected]

    def pick(self, place: int, number: int) -> list[Ruling]:
        versions = versions_of(self.outcomes[place].candidate)
        if number >= len(versions):
            raise InputError("There is no such version.")
        return self.rule(place, Verdict.PICK, versions[number].mention)

    def keep(self, place: int) -> list[Ruling]:
        """The same decision again, now that the adjudicator has seen today's votes."""
        outcome = self.outcomes[place]
        if not outcome.ruling:
            raise InputError("There is no decision to keep.")
        return [self._ruling(place, outcome.ruling.verdict, outcome.gold)]

    def worst_first(self, kind: str = "") -> list[int]:
        """The places of the open disputes."""
        waiting = {place: o for place, o in enumerate(self.outcomes) if o.is_open and kind in ("", o.waits_as)}
        return sorted(waiting, key=lambda place: -waiting[place].severity)

    def open_alike(self, likeness: int | None) -> list[int]:
        return [
            place
            for place, outcome in enumerate(self.outcomes)
            if outcome.dispute and outcome.dispute.likeness == likeness and not outcome.rulings
        ]

    def _ruling(self, place: int, verdict: Verdict, replacement: Mention | None = None) -> Ruling:
        candidate = self.outcomes[place].candidate
        if replacement and not replacement.spans and replacement.text:
            # A listed concept is its words, so that its link follows the vocabulary.
            replacement = Mention(replacement.text, label=replacement.label, attributes=replacement.attributes)
        return Ruling(0, verdict, candidate.mention, replacement, Seen.of(candidate, self.voters))

    def rule_alike(self, place: int, model: Ruling) -> list[Ruling]:
        """As `model` ruled on a like dispute elsewhere. Nothing, if its new words are not there in this text."""
        wanted = model.replacement or model.subject
        versions = [version.mention for version in versions_of(self.outcomes[place].candidate)]
        if model.verdict is Verdict.REJECT or (model.verdict is Verdict.ACCEPT and len(versions) == 1):
            return self.rule(place, model.verdict)
        if same := next((version for version in versions if description(version) == description(wanted)), None):
            return self.rule(place, Verdict.PICK if model.verdict is Verdict.ACCEPT else model.verdict, same)
        if not wanted.spans:
            return self.rule(place, Verdict.CHANGE, wanted)
        for version in versions:
            if version.spans and (moved := self._moved(wanted, version.spans[0][0] - model.subject.spans[0][0])):
                return self.rule(place, Verdict.CHANGE, moved)
        return []

    def _moved(self, mention: Mention, by: int) -> Mention | None:
        spans = tuple((start + by, end + by) for start, end in mention.spans)
        words = quote(self.text, spans)
        inside = spans[0][0] >= 0 and spans[-1][1] <= len(self.text)
        return (
            replace(mention, text=words, spans=spans)
            if inside and phrase_key(words) == phrase_key(mention.text)
            else None
        )


def can_be_accepted(outcome: Outcome) -> bool:
    """Whether there is one mention to accept: everyone who gave it agrees, or the rule has chosen."""
    return outcome.candidate.passes or not outcome.candidate.versions
