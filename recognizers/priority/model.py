"""A trained Priority Model, and its file."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np
from marisa_trie import Trie
from msgspec import Struct

from corpus.errors import InputError
from corpus.seen import Seen
from corpus.words import name_key
from recognizers.priority import KIND
from recognizers.priority.calibration import Calibration, Classifier
from recognizers.priority.formulas import Numbers, prob_and_qual, weights
from recognizers.priority.reports import Report
from recognizers.priority.spelling import Spelling
from recognizers.trained import Header, TrainedOn, damaged, read_model, write_model

# Raise this when `_Body` changes, or the word forms of `corpus.words` do: the keys are stored.
FORMAT_VERSION = 2


class Judgement(NamedTuple):
    prob: float
    qual: float
    mahalanobis: float
    pma: float
    # For each token, its p, its q and its share of `prob`.
    p: list[float]
    q: list[float]
    weights: list[float]


class PhraseSets(NamedTuple):
    # D, with the names that are too short for it.
    names: Trie
    # R′, N and P2. N only ever stops a chain of pairs, so it is empty where they are.
    repeated: Trie
    others: Trie
    pairs: Trie


class _Body(Struct, frozen=True):
    report: Report
    phrases: tuple[bytes, bytes, bytes, bytes]
    tokens: bytes
    p_and_q: bytes
    spelling: tuple[bytes, bytes, float]
    unknown_q: float
    classifier: Classifier
    calibration: Calibration
    seen: Seen


@dataclass(frozen=True)
class PriorityModel:
    trained_on: TrainedOn
    report: Report
    phrases: PhraseSets
    tokens: Trie
    # A row for each token, by its number in the trie.
    p_and_q: Numbers
    spelling: Spelling
    unknown_q: float
    classifier: Classifier
    calibration: Calibration
    seen: Seen

    def judge(self, phrase: str | Sequence[str]) -> Judgement:
        """Any phrase, or its words, in any case or number."""
        if not (forms := name_key(phrase if isinstance(phrase, str) else " ".join(phrase)).split()):
            raise InputError("There is no word to judge.")
        return self.judge_forms(forms)

    def judge_forms(self, tokens: Sequence[str]) -> Judgement:
        p, q = np.array([self._p_and_q(token) for token in tokens], float).T
        vector = np.array(prob_and_qual(p, q))
        score = self.classifier.score(vector)
        pma = float(self.calibration.probability(score))
        return Judgement(
            float(vector[0]), float(vector[1]), float(score), pma, *(v.tolist() for v in (p, q, weights(q)))
        )

    def _p_and_q(self, token: str) -> Sequence[float]:
        number = self.tokens.get(token)
        return (self.spelling.p([token])[0], self.unknown_q) if number is None else self.p_and_q[number].tolist()

    def save(self, path: Path | str) -> None:
        runs, counts, prior = self.spelling
        body = _Body(
            self.report,
            tuple(phrases.tobytes() for phrases in self.phrases),
            self.tokens.tobytes(),
            self.p_and_q.astype("<f4").tobytes(),
            (runs.astype("<u8").tobytes(), counts.astype("<u4").tobytes(), prior),
            self.unknown_q,
            self.classifier,
            self.calibration,
            self.seen,
        )
        write_model(Path(path), Header(KIND, FORMAT_VERSION, self.trained_on), body)

    @classmethod
    def load(cls, path: Path | str) -> "PriorityModel":
        header, body = read_model(path := Path(path), KIND, FORMAT_VERSION, _Body)
        try:
            tokens, *phrases = (Trie().frombytes(content) for content in (body.tokens, *body.phrases))
            p_and_q = np.frombuffer(body.p_and_q, "<f4").reshape(len(tokens), 2)
            runs = np.frombuffer(body.spelling[0], "<u8")
            spelling = Spelling(runs, np.frombuffer(body.spelling[1], "<u4").reshape(len(runs), 2), body.spelling[2])
        except (ValueError, RuntimeError):
            raise damaged(path) from None
        fitted = (body.unknown_q, body.classifier, body.calibration, body.seen)
        return cls(header.trained_on, body.report, PhraseSets(*phrases), tokens, p_and_q, spelling, *fitted)
