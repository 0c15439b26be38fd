"""The rulings that one choice of an adjudicator amounts to."""

from collections.abc import Callable, Sequence

from msgspec import Struct
from msgspec.structs import replace

from corpus.documents import Mention, quote
from corpus.errors import InputError
from corpus.words import phrase_key
from evaluation.adjudication import Outcome, Ruling, Seen, Verdict, identities
from evaluation.disputes import description, digest, versions_of
from evaluation.matching import overlapping


class Docket(Struct, frozen=True):
    """One item as it lies before an adjudicator."""

    text: str
    outcomes: Sequence[Outcome]
    voters: int

    def token(self, place: int) -> int:
        """Names an outcome as it stands: another vote or decision gives it another token."""
        outcome = self.outcomes[place]
        mention, decided = outcome.candidate.mention, [ruling.id for ruling in outcome.rulings]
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
        if verdict is Verdict.ACCEPT and not can_be_accepted(self.outcomes[place]):
            raise InputError("The annotators gave this in several ways. Pick one of them.")
        return [self._ruling(place, verdict, replacement)]

    def pick(self, place: int, number: int, instead_of: Callable[[int], bool]) -> list[Ruling]:
        """It also rejects those of its rivals that were on offer, unless they were accepted for themselves."""
        outcome, versions = self.outcomes[place], versions_of(self.outcomes[place].candidate)
        if number >= len(versions):
            raise InputError("There is no such version.")
        rivals = filter(instead_of, outcome.dispute.rivals if outcome.dispute else ())
        beaten = [r for r in rivals if not (ruling := self.outcomes[r].ruling) or ruling.verdict is Verdict.PICK]
        picked = self._ruling(place, Verdict.PICK, versions[number].mention)
        return [picked, *(self._ruling(rival, Verdict.REJECT) for rival in beaten)]

    def keep(self, place: int) -> list[Ruling]:
        """What holds now, as a decision on today's votes."""
        outcome = self.outcomes[place]
        verdict = outcome.ruling.verdict if outcome.ruling else Verdict.ACCEPT if outcome.gold else Verdict.REJECT
        return [self._ruling(place, verdict, outcome.gold)]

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
        seen = replace(Seen.of(candidate, self.voters), replaces=[ruling.id for ruling in self.outcomes[place].rulings])
        if verdict is Verdict.REJECT:
            seen = replace(seen, spared=self._gold_beside(place))
        return Ruling(0, verdict, candidate.mention, replacement, seen)

    def _gold_beside(self, place: int) -> list[int]:
        """What could come to take its place: listed gold, gold that it overlaps, and its words under another label."""
        own = self.outcomes[place].candidate
        spans = own.mention.spans
        kept = (o.candidate for o in self.outcomes if o.gold or (spans and o.candidate.mention.spans == spans))
        others = [other for other in kept if other is not own]
        if spans:
            others = [others[n] for _, n in overlapping([spans], [other.mention.spans for other in others])]
        return sorted({name for other in others for name in identities(other)} - identities(own))

    def rule_alike(self, place: int, step: Sequence[Ruling]) -> list[Ruling]:
        """As the first of these ruled on a like dispute. Nothing, if its new words are not there in this text."""
        model, *others = step
        wanted = model.replacement or model.subject
        versions = [version.mention for version in versions_of(self.outcomes[place].candidate)]
        if model.verdict is Verdict.REJECT or (model.verdict is Verdict.ACCEPT and len(versions) == 1):
            return self.rule(place, model.verdict)
        if description(wanted) in (given := list(map(description, versions))):
            beaten = [description(other.subject) for other in others if other.verdict is Verdict.REJECT]
            return self.pick(
                place,
                given.index(description(wanted)),
                lambda rival: description(self.outcomes[rival].candidate.mention) in beaten,
            )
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
