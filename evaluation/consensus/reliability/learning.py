"""From a study's answers to its fit."""

from collections import Counter
from collections.abc import Iterable

from corpus.documents import Document
from evaluation.consensus.pools import gather
from evaluation.consensus.reliability.estimation import LISTED_PASSES, MARKED_PASSES, estimate
from evaluation.consensus.reliability.evidence import Evidence, listed_units, marked_units
from evaluation.consensus.reliability.fits import Fit
from vocabulary.lookup import Vocabulary


def learn(documents: Iterable[Document], vocabulary: Vocabulary | None) -> Fit:
    """Read the documents once. An item with one answer says nothing of its annotator, and is left out."""
    marked, listed = Evidence(), Evidence()
    agreed: Counter[str] = Counter()
    compared: Counter[str] = Counter()
    for document in documents:
        if len(document.annotations) < 2:
            continue
        pools = gather(document, vocabulary)
        if pools.listed:
            listed.add(listed_units(pools))
        # Where nobody found anything, everyone was right to leave those words alone.
        if pools.marked or not pools.listed:
            marked.add(marked_units(pools)[0])
            marked.occurrences.update(pools.words.forms)
        for pool in pools.marked:
            for choices in pool.details():
                votes = Counter(choices.values())
                for annotator, choice in choices.items():
                    agreed[annotator] += votes[choice] - 1
                    compared[annotator] += len(choices) - 1
    concordance = {name: round((agreed[name] + 1) / (count + 2), 4) for name, count in sorted(compared.items())}
    return Fit(estimate(marked, MARKED_PASSES), estimate(listed, LISTED_PASSES), concordance)
