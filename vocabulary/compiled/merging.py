"""Gathering the parts of each concept. They wait on disk, so memory holds little more than the ids."""

import os
from array import array
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import IO, TypeVar

import msgspec

from corpus.identifiers import parse_id
from vocabulary.concepts import Concept

T = TypeVar("T")
_encode = msgspec.msgpack.Encoder().encode
_decode = msgspec.msgpack.Decoder(Concept).decode
_NAMELESS, _RETIRED, _LIVE = range(3)


def _key(concept_id: str) -> str:
    if concept_id.isalnum() and concept_id.isupper():
        return concept_id
    source, local = parse_id(concept_id)
    return f"{source}:{local}" if source else local


class Merged:
    """The live concepts in the order in which they first appeared, then the retired. One without a name is dropped."""

    def __init__(self, parts: Iterable[Concept], spool: IO[bytes]) -> None:
        self._spool = spool
        self._slots: dict[str, int] = {}
        self._starts = array("Q", [0])
        # For each slot its latest part, and for each part the one before it, or -1.
        self._latest, self._earlier = array("i"), array("i")
        states = bytearray()
        for number, part in enumerate(parts):
            slot = self._slots.setdefault(_key(part.id), len(states))
            if slot == len(states):
                states.append(_NAMELESS)
                self._latest.append(-1)
            self._earlier.append(self._latest[slot])
            self._latest[slot] = number
            self._starts.append(self._starts[-1] + spool.write(_encode(part)))
            if states[slot] != _LIVE and (part.retired or any(part.names)):
                states[slot] = _RETIRED if part.retired else _LIVE
        spool.flush()

        self.live = states.count(_LIVE)
        self._order = array("I", (slot for wanted in (_LIVE, _RETIRED) for slot, s in enumerate(states) if s == wanted))
        self._numbers = array("i", [-1]) * len(states)
        for number, slot in enumerate(self._order[: self.live]):
            self._numbers[slot] = number

    def __len__(self) -> int:
        return len(self._order)

    def __iter__(self) -> Iterator[Concept]:
        descriptor, starts = self._spool.fileno(), self._starts
        for number, slot in enumerate(self._order):
            parts, at = [], self._latest[slot]
            while at >= 0:
                part = _decode(os.pread(descriptor, starts[at + 1] - starts[at], starts[at]))
                # What one source has retired, another may keep.
                if part.retired == (number >= self.live):
                    parts.append(part)
                at = self._earlier[at]
            yield parts[0] if len(parts) == 1 and "" not in parts[0].names else union(parts[::-1])

    def parent_number(self, parent: str, child: str) -> int:
        """The live concept's number, or -1. A table may give its parents with or without their source."""
        slot = self._slots.get(_key(parent))
        if slot is None:
            source, local = parse_id(parent)
            slot = self._slots.get(local if source else _key(f"{parse_id(child)[0]}:{local}"))
        return -1 if slot is None else self._numbers[slot]


def union(parts: list[Concept]) -> Concept:
    """The first part to state a preferred name or a definition gives it."""
    ids, names, types, sources, parents, alt_ids, definitions, loose, retired, successors = zip(
        *map(msgspec.structs.astuple, parts), strict=True
    )
    preferred = next((given[:1] for given in names if given and given[0]), ())
    return Concept(
        ids[0],
        tuple(filter(None, dict.fromkeys(chain(preferred, *names)))),
        _distinct(types),
        _distinct(sources),
        _distinct(parents),
        _distinct(alt_ids),
        next(filter(None, definitions), ""),
        _distinct(loose),
        retired[0],
        _distinct(successors),
    )


def _distinct(groups: tuple[tuple[T, ...], ...]) -> tuple[T, ...]:
    joined = tuple(chain(*groups))
    return joined if len(joined) < 2 else tuple(dict.fromkeys(joined))
