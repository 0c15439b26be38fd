from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from hashlib import blake2b
from importlib.metadata import version
from typing import Generic, TypeVar

import msgspec

from annotate.rendering.blocks import Section
from evaluation.material import Material, Setting, Tags

R = TypeVar("R")


@dataclass(frozen=True)
class Analysis(Generic[R]):
    """A tab of the results, and a part of the report."""

    title: str
    result: type[R]
    measure: Callable[[Material, Tags], R]
    sections: Callable[[R], list[Section]]
    # The only fields of `Setting` that it is given, so that a change to another leaves its result fresh. None is all.
    # Without "runs", its items have no outputs, and one result serves for every choice of runs.
    # With "runs" come "hides_test" and "clusters": no figure about a run may ignore them.
    reads: tuple[str, ...] | None = None
    needs_runs: bool = False
    needs_traces: bool = False

    @property
    def reads_runs(self) -> bool:
        return self.reads is None or "runs" in self.reads

    def part_of(self, setting: Setting) -> Setting:
        if self.reads is None:
            return setting
        fields = (*self.reads, *("hides_test", "clusters") * self.reads_runs)
        return Setting(**{field: getattr(setting, field) for field in fields})

    def digest_of(self, setting: Setting) -> str:
        return _digest(self.part_of(setting))

    @cached_property
    def shape(self) -> str:
        """It changes with the result's fields and with Goldsmith's version, and then no older result is shown."""
        return _digest([version("goldsmith"), msgspec.json.schema(self.result)])

    def decode(self, content: str | bytes) -> R:
        return msgspec.json.decode(content, type=self.result)


def _digest(value: object) -> str:
    return blake2b(msgspec.json.encode(value, order="deterministic"), digest_size=16).hexdigest()
