"""One pass over the items, which keeps all that the measures need."""

from array import array
from collections import defaultdict
from functools import cached_property

import numpy as np

from corpus.documents import Answers
from evaluation.agreement.arrays import Ints, Mask, spread
from evaluation.agreement.encoding import NONE, Encoder
from evaluation.agreement.levels import LEVELS
from evaluation.agreement.panels import Panel
from evaluation.agreement.versions import HEADLINE, Version, versions
from evaluation.material import Material


class Encoded:
    """A study's answers, in each of their versions."""

    def __init__(self, material: Material) -> None:
        encoder = Encoder(material.vocabulary)
        # The table's items in each version, and the headline's in each group.
        self.versions: defaultdict[Version, array[int]] = defaultdict(lambda: array("i"))
        self.groups: defaultdict[str, array[int]] = defaultdict(lambda: array("i"))
        for item in material.items():
            encoded: list[tuple[Answers, int]] = []
            for version, answers in versions(item):
                # Most versions of most items are the same.
                number = next((n for known, n in encoded if known is answers or known == answers), None)
                if number is None:
                    encoded.append((answers, number := encoder.add(item, answers)))
                self.versions[version].append(number)
            if group := str(item.meta.get("group") or ""):
                self.groups[group].append(encoded[0][1])
        self.table = encoder.table()
        self.headline = self.panel(self.versions[HEADLINE])

    def answers_to(self, items: "array[int]") -> Ints:
        numbers = np.sort(np.frombuffer(items, np.int32))
        return spread(self.table.first_answer[numbers], self.table.first_answer[numbers + 1])[1]

    def panel(self, items: "array[int]") -> Panel:
        return Panel(self.table, self.answers_to(items))

    @cached_property
    def _gave(self) -> dict[str, Mask]:
        """By annotator: whether they ever gave each field."""
        table = self.table
        annotator = np.repeat(table.annotator, np.diff(table.first_row))
        has = {
            "anything": np.ones(len(table.place), bool),
            "text": table.phrase != NONE,
            "spans": table.place != NONE,
            "labels": np.array([bool(label) for label in table.labels], bool)[table.label],
            "concepts": table.links > 0,
        }
        count = len(table.annotators)
        return {field: np.bincount(annotator[said[table.said]], minlength=count) > 0 for field, said in has.items()}

    def able(self, level: str) -> Mask:
        """An annotator who does not link has no say on concepts. One who found nothing anywhere has a say on all."""
        gave_all = np.all([self._gave[field] for field in LEVELS[level].needs], axis=0)
        return np.logical_or(gave_all, ~self._gave["anything"])

    def at(self, level: str, panel: Panel) -> Panel:
        return panel.only(self.able(level)[panel.annotator])

    def why_undefined(self, level: str) -> str | None:
        present = np.unique(self.table.annotator[self.answers_to(self.versions[HEADLINE])])
        able = present[self.able(level)[present]]
        if len(present) < 2:
            return "Agreement needs at least two annotators."
        if not self._gave["anything"][present].any():
            return "Every answer is empty."
        # An empty answer does not show that its annotator would have linked.
        fewest = 2 if "concepts" in LEVELS[level].needs else 1
        if len(able) < 2 or self._gave["anything"][able].sum() < fewest:
            return f"Fewer than two annotators gave {' and '.join(LEVELS[level].needs)}."
        if level == "label" and sum(map(bool, self.table.labels)) < 2:
            return "Only one label is in use, so it would repeat the span level."
        return None if len(self.at(level, self.headline).items) else "No two annotators answered the same item."
