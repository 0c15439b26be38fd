"""Tidy mentions derived from what was typed, by the mechanical rules of Pratt and Yetisgen-Yildiz (2003)."""

from collections.abc import Iterable
from typing import Protocol

from msgspec import Struct
from msgspec.structs import replace

from corpus.documents import Answers, Document, Mention
from evaluation.cleaning.conjunctions import split_at_and
from evaluation.cleaning.determiners import drop_determiner
from evaluation.cleaning.lists import drop_remark, split_list
from evaluation.cleaning.punctuation import tidy_punctuation
from vocabulary.lookup import Vocabulary


class Rule(Protocol):
    def __call__(self, phrase: str, item_text: str, vocabulary: Vocabulary | None, /) -> list[str]:
        """The phrases that take this one's place: none, itself, or several."""


RULES: dict[str, Rule] = {
    "spaces and punctuation": tidy_punctuation,
    "several on one line": split_list,
    "remark": drop_remark,
    "determiner": drop_determiner,
    "split at “and”": split_at_and,
}


class Change(Struct, frozen=True):
    annotator: str
    typed: str
    cleaned: list[str]
    rules: list[str]


def clean_phrase(typed: str, item_text: str, vocabulary: Vocabulary | None) -> tuple[list[str], list[str]]:
    """Return the cleaned phrases, and the names of the rules that made them."""
    waiting, cleaned, used = [typed], [], set()
    # One rule can make work for another, so each result meets them all again.
    while waiting:
        phrase = waiting.pop()
        for name, rule in RULES.items():
            if (result := rule(phrase, item_text, vocabulary)) != [phrase]:
                used.add(name)
                waiting += reversed(result)
                break
        else:
            cleaned.append(phrase)
    return cleaned, [name for name in RULES if name in used]


def clean_answers(document: Document, vocabulary: Vocabulary | None) -> tuple[Answers, list[Change]]:
    """Clean the listed concepts. A marked or linked mention is not typed text, and stays as it is."""
    answers: Answers = {}
    changes = []
    known: dict[str, tuple[list[str], list[str]]] = {}
    for annotator, mentions in document.annotations.items():
        answer = answers[annotator] = []
        for mention in mentions:
            if mention.spans or mention.concepts:
                answer.append(mention)
                continue
            if mention.text not in known:
                known[mention.text] = clean_phrase(mention.text, document.text, vocabulary)
            phrases, rules = known[mention.text]
            answer += _reworded(mention, phrases) if rules else [mention]
            if rules:
                changes.append(Change(annotator, mention.text, phrases, rules))
    return answers, changes


def _reworded(mention: Mention, phrases: Iterable[str]) -> list[Mention]:
    return [replace(mention, text=phrase) for phrase in phrases]


def cleaned(document: Document, vocabulary: Vocabulary | None) -> Document:
    return replace(document, annotations=clean_answers(document, vocabulary)[0])
