"""Building the file's tables, in flat arrays: at the size of UMLS, a Python object for each name would not fit."""

from array import array
from collections.abc import Iterator
from typing import IO, Any

import marisa_trie
import numpy as np
from numpy.typing import ArrayLike

from vocabulary.compiled.layout import Writer


def write_numbers(writer: Writer, name: str, numbers: ArrayLike) -> None:
    writer.add(name, [np.ascontiguousarray(numbers, np.uint32)])


def write_table(writer: Writer, name: str, slots: Any, values: Any, size: int) -> None:
    """Group the values by their slots, each group in ascending order."""
    pairs = np.array(slots, np.uint64)
    pairs <<= 32
    pairs |= np.asarray(values, np.uint32)
    pairs.sort()
    write_numbers(writer, f"{name}.starts", pairs.searchsorted(np.arange(size + 1, dtype=np.uint64) << 32))
    write_numbers(writer, f"{name}.values", pairs.astype(np.uint32))


class IndexBuilder:
    """Text keys and their numbers. The keys wait on disk."""

    def __init__(self, spool: IO[str]) -> None:
        self._spool = spool
        self._values = array("I")

    def add(self, key: str, value: int) -> None:
        self._spool.write(key.replace("\n", " ") + "\n")
        self._values.append(value)

    def _keys(self) -> Iterator[str]:
        self._spool.seek(0)
        return (line[:-1] for line in self._spool)

    def write(self, writer: Writer, name: str) -> None:
        # One level of trie is larger than the default three, and quicker both to build and to ask.
        trie = marisa_trie.Trie(self._keys(), num_tries=1)
        writer.add(f"{name}.keys", [trie.tobytes()])
        write_table(writer, name, array("I", map(trie.key_id, self._keys())), self._values, len(trie))
