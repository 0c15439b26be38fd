"""What a vote is cast on, and what comes of it."""

from msgspec import Struct

from corpus.documents import Mention

# An annotator and a mention that they gave.
Ballot = tuple[str, Mention]


class Version(Struct, frozen=True):
    """One way of giving a marked mention. Whoever does not link is behind each that differs only in links."""

    mention: Mention
    annotators: list[str]

    @property
    def votes(self) -> int:
        return len(self.annotators)


class Candidate(Struct, frozen=True):
    """A concept that at least one of an item's annotators gave.

    Two candidates have the same spans only if one annotator marked those spans under two labels.
    """

    mention: Mention
    annotators: list[str]
    # Every wording that voted for it.
    phrasings: list[str]
    passes: bool
    # Most votes first, where its annotators differ on its spans, label, concepts or attributes.
    versions: list[Version] = []
