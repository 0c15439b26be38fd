"""Everything that training takes from its inputs: D, N, R′ and P2, and the frequent names for review."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import count, islice

from marisa_trie import Trie

from corpus.documents import Document
from corpus.errors import InputError, excerpt
from corpus.words import name_key
from recognizers.names import Names
from recognizers.priority.model import PhraseSets
from recognizers.priority.names import NameSet, concepts_in, concepts_outside, is_long_enough, keys_of, names_of
from recognizers.priority.reports import Doubt, FrequentName, Negatives
from recognizers.priority.texts import Texts
from recognizers.priority.validation import FOLDS
from recognizers.trained import Progress
from vocabulary.concepts import uninverted
from vocabulary.lookup import Vocabulary

_REVIEWED = 1000
_FEW = 3
_MOST_NAMES_SEARCHED = 500_000

Corpora = Sequence[tuple[str, Iterable[Document]]]


class Sets:
    """`inside` is D and `outside` is N. A name that both would have is in D."""

    def __init__(
        self,
        vocabulary: Vocabulary,
        negatives: Vocabulary | None,
        corpora: Corpora,
        label: str,
        verdicts: Mapping[str, bool],
        progress: Progress,
    ) -> None:
        progress.expect(None, "concepts read")
        names = names_of(concepts_in(vocabulary), progress)
        drops = _by_key(verdicts, names)
        others = names_of(concepts_outside(vocabulary, negatives), progress)
        self.negatives = Negatives.VOCABULARY if negatives else Negatives.REST if others else Negatives.TEXT
        if self.negatives is Negatives.TEXT and not corpora:
            raise InputError(
                "The model learns by contrast, so it needs names outside the class. Give a wider vocabulary "
                "(--negatives), take a subset of this one (--types), or give background text (--corpus)."
            )

        progress.expect(None, "texts read")
        self._vocabulary, written_as = vocabulary, Names(vocabulary).written_as
        # Keys have no case, so "was" would be counted as the acronym WAS.
        self._counted = Trie(key for key in names if is_long_enough(key) or written_as(key, key.strip()))
        self._texts = texts = Texts(vocabulary, self._counted, label=label, keep_background=not (negatives or others))
        self.corpora = [texts.read(name, documents, progress) for name, documents in corpora]
        self.seen = texts.seeing.result()
        self._others = others or texts.background

        self.learned = [key for key in texts.mentioned if is_long_enough(key) and key not in names]
        self._dropped = {key for key in (*drops, *texts.frequency) if drops.get(key, texts.is_mostly_unmarked(key))}
        self._kept = {key: concept for key, concept in names.items() if key not in self._dropped}
        self._kept.update(zip(self.learned, count(-1, -1)))
        self.inside = {key: concept for key, concept in self._kept.items() if is_long_enough(key)}
        self.outside = {key: c for key, c in self._others.items() if is_long_enough(key) and key not in self.inside}
        _check_enough(self.inside, "the class")
        _check_enough(self.outside, self.negatives)

    def phrases(self) -> PhraseSets:
        known = (self._kept, self._dropped, self._others)
        repeated = [key for key in self._texts.miner.repeated_phrases() if not any(key in keys for keys in known)]
        pairs = self._texts.miner.pairs()
        return PhraseSets(Trie(self._kept), Trie(repeated), Trie(self.outside if pairs else ()), Trie(pairs))

    def frequent_names(self) -> Iterator[FrequentName]:
        in_texts, dropped = self._texts.frequency, self._dropped
        in_class, in_others = self._frequency_in(self.inside), self._frequency_in(self.outside)
        ranked = sorted({*in_texts, *in_others, *dropped}, key=lambda key: (-in_texts[key], -in_others[key], key))
        for key in [*ranked[:_REVIEWED], *filter(dropped.__contains__, ranked[_REVIEWED:])]:
            doubts = {
                Doubt.OUTSIDE: key in self._others,
                Doubt.UNMARKED: self._texts.is_mostly_unmarked(key),
                Doubt.PART: in_others[key] > max(in_class[key], _FEW),
            }
            for concept, name in self._vocabulary.names_with_key(key)[:1]:
                yield FrequentName(
                    name if name_key(name) == key else uninverted(name) or name,
                    concept.id,
                    concept.name,
                    in_texts[key],
                    in_others[key],
                    tuple(filter(doubts.__getitem__, doubts)),
                    key in dropped,
                )

    def _frequency_in(self, names: NameSet) -> Counter[str]:
        """How many of these contain each name of the class, as "heat shock protein" does "shock"."""
        stride = 1 + len(names) // _MOST_NAMES_SEARCHED
        found: Counter[str] = Counter()
        for rest in islice(names, 0, None, stride):
            while rest:
                for key in self._counted.prefixes(rest):
                    found[key] += stride
                rest = rest.partition(" ")[2]
        return found


def _by_key(verdicts: Mapping[str, bool], names: NameSet) -> dict[str, bool]:
    drops = {}
    for name, drop in verdicts.items():
        keys = [key for key in keys_of(name) if key in names]
        if drop and not keys:
            raise InputError(f"{excerpt(name)} cannot be dropped: it is no name of the class.")
        drops.update(dict.fromkeys(keys, drop))
    return drops


def _check_enough(names: NameSet, source: str) -> None:
    if len(set(names.values())) < FOLDS:
        raise InputError(
            f"There are only {len(names)} name(s) of five characters or more in {source}. "
            f"Training needs those of at least {FOLDS} concepts on each side, and thousands to be of use."
        )
