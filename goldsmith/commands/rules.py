"""What `consensus` needs in order to learn reliability or compare rules: further passes, and a report."""

from collections.abc import Iterable, Iterator
from typing import IO

import msgspec

from annotate.rendering.figures import percent
from corpus.documents import Document
from evaluation.alternatives import Alternatives, Shift
from evaluation.consensus.reliability.fits import Fit
from goldsmith.commands import inputs, outputs


class Spool:
    """Documents wait in a file, so that they are read and cleaned once, and are never all in memory."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self._count = self.most_voters = 0

    def keeping(self, documents: Iterable[Document]) -> Iterator[Document]:
        for document in documents:
            self._file.write(msgspec.json.encode(document) + b"\n")
            self._count += 1
            self.most_voters = max(self.most_voters, len(document.annotations))
            yield document

    def replay(self, title: str) -> Iterable[Document]:
        self._file.seek(0)
        return inputs.with_progress(map(msgspec.json.Decoder(Document).decode, self._file), title, "items", self._count)


def print_findings(fit: Fit, alternatives: Alternatives | None, *, as_json: bool) -> None:
    records = fit.ranking()
    shifts = (
        {"rules": _counts(alternatives, alternatives.rules), "without": _counts(alternatives, alternatives.without)}
        if alternatives
        else {}
    )
    if as_json:
        keys = ("items", "given", "precision", "recall", "f1")
        annotators = [{"name": name} | {key: getattr(trust, key) for key in keys} for name, trust in records]
        outputs.print_json({"unit": fit.unit, "annotators": annotators, **shifts})
        return
    if records:
        rows = [
            (name, *map(percent, (trust.f1, trust.precision, trust.recall)), f"{trust.items:,}", f"{trust.given:,}")
            for name, trust in records
        ]
        outputs.print_table([("Estimated reliability", "F1", "Precision", "Recall", "Items", fit.unit.title()), *rows])
    for title, counts in shifts.items():
        table = [(name, *(f"{count:,}" for count in row.values())) for name, row in counts.items()]
        outputs.print_table([(title.title(), "Gold", "Gained", "Lost", "Items"), *table])


def _counts(alternatives: Alternatives, shifts: dict[str, Shift]) -> dict[str, dict[str, int]]:
    return {
        name: {"gold": alternatives.gold_after(shift), "gained": shift.gained, "lost": shift.lost, "items": shift.items}
        for name, shift in shifts.items()
    }
