"""How one item's gold differs between two releases."""

from collections.abc import Callable, Hashable, Sequence

from msgspec import Struct

from corpus.documents import Mention
from corpus.identifiers import linked_ids, parse_id
from corpus.words import phrase_key
from evaluation.matching import most_pairs, overlapping


class GoldChanges(Struct, frozen=True, omit_defaults=True):
    added: list[Mention] = []
    removed: list[Mention] = []
    # As it was and as it is, where its boundary, wording, label, concepts or attributes differ.
    changed: list[tuple[Mention, Mention]] = []

    def __bool__(self) -> bool:
        return bool(self.added or self.removed or self.changed)


def gold_changes(before: Sequence[Mention], after: Sequence[Mention]) -> GoldChanges:
    """Votes and probabilities are no part of the gold, so a change in them alone is none."""
    old, new = dict(enumerate(before)), dict(enumerate(after))
    _pair_off(old, new, lambda m: (_place(m), m.label, _concepts(m), str(sorted(m.attributes.items()))))
    changed = _pair_off(old, new, _place) + _pair_off(old, new, lambda m: not m.spans and _concepts(m))
    left, right = list(old), list(new)
    moved = most_pairs(overlapping([old[place].spans for place in left], [new[place].spans for place in right]))
    changed += [(old.pop(left[one]), new.pop(right[other])) for one, other in sorted(moved)]
    return GoldChanges(list(new.values()), list(old.values()), changed)


def _place(mention: Mention) -> Hashable:
    return mention.spans or phrase_key(mention.text)


def _concepts(mention: Mention) -> frozenset[str]:
    return frozenset(parse_id(concept)[1] for concept in linked_ids(mention))


def _pair_off(
    old: dict[int, Mention], new: dict[int, Mention], key: Callable[[Mention], Hashable]
) -> list[tuple[Mention, Mention]]:
    """Take out of both the mentions that have the same key, if it is not empty."""
    waiting: dict[Hashable, list[int]] = {}
    for place, mention in reversed(new.items()):
        waiting.setdefault(key(mention), []).append(place)
    return [
        (old.pop(place), new.pop(waiting[shared].pop()))
        for place, mention in list(old.items())
        if (shared := key(mention)) and waiting.get(shared)
    ]
