"""What `consensus --rule reliability` adds: a first pass to learn from, and a report on the annotators."""

from collections.abc import Iterable, Iterator
from typing import IO

import msgspec

from annotate.rendering.figures import percent
from corpus.documents import Document
from evaluation.consensus.reliability.fits import Fit
from goldsmith.commands import inputs, outputs
from vocabulary.lookup import Vocabulary


def learn_and_replay(
    documents: Iterable[Document], vocabulary: Vocabulary | None, spool: IO[bytes]
) -> tuple[Fit, Iterable[Document]]:
    """The documents wait in the spool, so they are read and cleaned once and never all in memory."""
    from evaluation.consensus.reliability.learning import learn

    def spooled() -> Iterator[Document]:
        for document in documents:
            spool.write(msgspec.json.encode(document) + b"\n")
            yield document

    fit = learn(spooled(), vocabulary)
    spool.seek(0)
    return fit, inputs.with_progress(map(msgspec.json.Decoder(Document).decode, spool), "Voting", "items")


def print_trust(fit: Fit, *, as_json: bool) -> None:
    records = fit.ranking()
    if as_json:
        keys = ("items", "given", "precision", "recall", "f1")
        rows = [{"name": name} | {key: getattr(trust, key) for key in keys} for name, trust in records]
        outputs.print_json({"unit": fit.unit, "annotators": rows})
    elif records:
        table = [
            (name, *map(percent, (t.f1, t.precision, t.recall)), f"{t.items:,}", f"{t.given:,}") for name, t in records
        ]
        outputs.print_table([("Estimated reliability", "F1", "Precision", "Recall", "Items", fit.unit.title()), *table])
