"""The rows and bars that compare rules. Lengths are shares of the plot, so that they fit any width."""

from dataclasses import dataclass

from annotate.rendering.figures import counted
from evaluation.alternatives import Alternatives, Shift
from evaluation.consensus.reliability.fits import Fit, Trust


@dataclass(frozen=True)
class RuleRow:
    rule: str
    shift: Shift
    gold: int
    # Of the largest gold: what stays of today's, and that with what is gained.
    kept: float
    size: float


@dataclass(frozen=True)
class ThresholdBar:
    votes: int
    row: RuleRow
    left: float
    width: float

    @property
    def middle(self) -> float:
        return self.left + self.width / 2


@dataclass(frozen=True)
class AnnotatorRow:
    name: str
    shift: Shift
    # None for someone who shares no item.
    trust: Trust | None


def shift_in_words(shift: Shift) -> str:
    if not shift.gained:
        return f"lose {counted(shift.lost, 'mention')} and gain none" if shift.lost else "stay as it is"
    return f"gain {counted(shift.gained, 'mention')} and lose {f'{shift.lost:,}' if shift.lost else 'none'}"


def largest_gold(alternatives: Alternatives) -> int:
    return max(1, alternatives.gold, *map(alternatives.gold_after, alternatives.rules.values()))


def rule_rows(alternatives: Alternatives) -> dict[str, RuleRow]:
    largest = largest_gold(alternatives)
    return {
        rule: RuleRow(rule, shift, gold, (gold - shift.gained) / largest, gold / largest)
        for rule, shift in alternatives.rules.items()
        for gold in [alternatives.gold_after(shift)]
    }


def threshold_bars(rows: dict[str, RuleRow]) -> list[ThresholdBar]:
    counting = [row for row in rows.values() if row.rule == "any" or row.rule.isdecimal()]
    slot = 1 / max(len(counting), 3)
    return [ThresholdBar(place + 1, row, (place + 0.15) * slot, 0.7 * slot) for place, row in enumerate(counting)]


def annotator_rows(alternatives: Alternatives, fit: Fit) -> list[AnnotatorRow]:
    """The least reliable first, because they are the ones to look into."""
    records = dict(reversed(fit.ranking()))
    names = [name for name in records | alternatives.without if name in alternatives.without]
    return [AnnotatorRow(name, alternatives.without[name], records.get(name)) for name in names]
