"""Seeded samples and splits. They depend on the seed and the items, and not on the order of the file."""

import heapq
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from hashlib import blake2b

from corpus.documents import Document, text_digest
from corpus.errors import InputError, excerpt

SPLITS = ("train", "dev", "test")
# A text's digest, or the id of a source document.
Tie = int | str


def _lot(seed: int, purpose: str, document: Document) -> bytes:
    # The text comes first, because an id may be only the item's place in the file.
    return blake2b(f"{seed} {purpose} {document.text or document.id}".encode(), digest_size=8).digest()


def _group(document: Document, within_groups: bool) -> str:
    return str(document.meta.get("group", "")) if within_groups else ""


def sample(documents: Iterable[Document], size: int, seed: int, *, within_groups: bool) -> set[str]:
    """The ids of `size` items, or of so many from each group."""
    best: defaultdict[str, list[tuple[bytes, str]]] = defaultdict(list)
    for document in documents:
        heap = best[_group(document, within_groups)]
        entry = (_lot(seed, f"sample {document.id}", document), document.id)
        (heapq.heappush if len(heap) < size else heapq.heappushpop)(heap, entry)
    return {key for heap in best.values() for _, key in heap}


def ties_of(document: Document) -> tuple[Tie, Tie]:
    return text_digest(document.text or document.id), str(document.meta.get("source", document.id))


def split(
    documents: Iterable[Document],
    shares: Sequence[float],
    seed: int,
    settled: Mapping[Tie, str],
    *,
    within_groups: bool,
) -> dict[str, str]:
    """Each id's split. Equal texts share one, and so do the parts of a source. `settled` has those of earlier items."""
    parent: dict[Tie, Tie] = {}

    def root(tie: Tie) -> Tie:
        while (above := parent.setdefault(tie, tie)) != tie:
            parent[tie] = tie = parent[above]
        return tie

    entries = []
    for document in documents:
        text, source = ties_of(document)
        parent[root(text)] = root(source)
        entries.append((_lot(seed, "split", document), _group(document, within_groups), document.id, text))
    fixed = {root(tie): name for tie, name in settled.items() if tie in parent}
    families = defaultdict(list)
    for _, group, key, tie in sorted(entries):
        families[root(tie)].append((group, key))

    sizes = Counter(group for _, group, _, _ in entries)
    given: Counter[tuple[str, str]] = Counter()
    wanted = {name: share / sum(shares) for name, share in zip(SPLITS, shares, strict=True) if share}
    splits = {}
    for tie in sorted(families, key=lambda tie: tie not in fixed):
        group = families[tie][0][0]
        # The split that is furthest from its share, counting half of the next item, which rounds fairly.
        name = fixed.get(tie) or min(
            wanted, key=lambda name: (given[group, name] + 0.5) / (wanted[name] * sizes[group])
        )
        for group, key in families[tie]:
            given[group, name] += 1
            splits[key] = name
    return splits


def parse_shares(given: str) -> tuple[float, float, float]:
    """Take "70/15/15", "0.8, 0.1, 0.1", or "80/20" for train and test alone."""
    words = re.split(r"[\s/:,;%]+", given.strip(" %"))
    shares = [float(word) for word in words if re.fullmatch(r"[0-9]{0,9}\.?[0-9]{1,9}", word)]
    if len(shares) != len(words) or len(shares) not in (2, 3) or not any(shares):
        raise InputError(f"{excerpt(given)} is not the shares of train, dev and test, such as 70/15/15.")
    return shares[0], shares[1] if len(shares) == 3 else 0, shares[-1]
