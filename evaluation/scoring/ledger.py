"""Each item's counts, kept as bare integers so that a million items fit, and summed for any choice of items."""

from array import array
from collections import defaultdict
from collections.abc import Hashable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from evaluation.material import StudyItem, Tags

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    Integers = NDArray[np.int64]
    Mask = NDArray[np.bool_]

# The columns of `Counts.values`. The last is -1 where there are no answers.
GOLD, GOLD_MATCHED, FOUND, FOUND_MATCHED, WEAKLY_MATCHED = range(5)


class Counts(NamedTuple):
    """An entry for each item that has anything to count."""

    positions: "Integers"
    sources: "Integers"
    values: "Integers"

    def by_source(self) -> "tuple[Integers, Integers]":
        """The source documents, and the sums of each."""
        import numpy as np

        sources, places = np.unique(self.sources, return_inverse=True)
        sums = [np.bincount(places, np.maximum(column, 0), len(sources)) for column in self.values.T]
        return sources, np.column_stack(sums).astype(np.int64)


def joined(several: Sequence[Counts]) -> Counts:
    import numpy as np

    return Counts(*map(np.concatenate, zip(*several, strict=True)))


class Sample(NamedTuple):
    """For each row: its item's position, the number of its source document, and whether it counts."""

    positions: "Integers"
    sources: "Integers"
    chosen: "Mask"

    @classmethod
    def of_separate_items(cls, count: int) -> "Sample":
        import numpy as np

        return cls(np.arange(1, count + 1), np.arange(count), np.ones(count, bool))

    def only(self, wanted: "Mask") -> "Sample":
        return self._replace(chosen=self.chosen & wanted)

    @property
    def size(self) -> int:
        return int(self.chosen.sum())

    def tag(self, tags: Tags, name: str) -> None:
        tag_all(tags, name, self.positions[self.chosen])


def tag_all(tags: Tags, name: str, positions: "Integers") -> None:
    import numpy as np

    if len(positions):
        tags.positions[name] = array("I", np.unique(positions).astype(np.uintc).tobytes())


class Roster:
    """The items that were read, as rows from 0."""

    def __init__(self) -> None:
        self._positions, self._sources = array("q"), array("q")
        self._numbers: dict[str, int] = {}

    def add(self, item: StudyItem) -> int:
        self._positions.append(item.position)
        source = str(item.meta.get("source") or item.id)
        self._sources.append(self._numbers.setdefault(source, len(self._numbers)))
        return len(self._positions) - 1

    def sample(self) -> Sample:
        import numpy as np

        return Sample(np.array(self._positions), np.array(self._sources), np.ones(len(self._positions), bool))

    def mask(self, rows: Sequence[int]) -> "Mask":
        import numpy as np

        mask = np.zeros(len(self._positions), bool)
        mask[np.asarray(rows, int)] = True
        return mask


class Ledger:
    def __init__(self) -> None:
        self._entries: defaultdict[Hashable, array[int]] = defaultdict(lambda: array("i"))

    def add(self, key: Hashable, row: int, gold: int, recalled: int, found: int, right: int, weak: int | None) -> None:
        if gold or found:
            self._entries[key].extend((row, gold, recalled, found, right, -1 if weak is None else weak))

    def counts(self, key: Hashable, sample: Sample) -> Counts:
        import numpy as np

        entries = np.frombuffer(self._entries.get(key, b""), np.intc).reshape(-1, 6)
        chosen = entries[sample.chosen[entries[:, 0]]].astype(np.int64)
        rows, values = chosen[:, 0], chosen[:, 1:]
        # Where other items have answers, one without any is weakly matched by its gold alone.
        if (entries[:, -1] >= 0).any():
            values[:, WEAKLY_MATCHED] = values[:, [FOUND_MATCHED, WEAKLY_MATCHED]].max(axis=1)
        return Counts(sample.positions[rows], sample.sources[rows], values)
