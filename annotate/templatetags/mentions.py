"""Mentions in words."""

from collections.abc import Iterable, Sequence

from django import template
from django.utils.safestring import SafeString

from annotate.models import Decision, Release, Study
from annotate.rendering.disputes import around, marked_part
from annotate.rendering.mentions import concept_names, mention_details
from annotate.rendering.words import VERDICT_NAMES
from corpus.documents import Mention
from corpus.errors import excerpt
from evaluation.adjudication import Verdict

register = template.Library()

_OPENING_CHARACTERS = 400
_CONTEXT_CHARACTERS = 60
_LONGEST_WORDING = 300


@register.filter
def details(mention: Mention, source: Study | Release) -> str:
    """Its label, attributes, and concepts as the source's vocabulary names them."""
    return mention_details(mention, concept_names([mention], source.vocabulary.opened if source.vocabulary else None))


@register.filter
def wording(mention: Mention) -> str:
    words = mention.text or ", ".join(mention.concepts)
    return words[:_LONGEST_WORDING] + "…" * (len(words) > _LONGEST_WORDING)


@register.filter
def quoted(mention: Mention, length: int = 80) -> str:
    return excerpt(wording(mention), length)


@register.filter
def described(mention: Mention, source: Study | Release) -> str:
    said = details(mention, source)
    return f"{quoted(mention)} ({said})" if said else quoted(mention)


@register.filter
def deed(decision: Decision, source: Study | Release) -> str:
    """What follows the adjudicator's name."""
    became = described(decision.replacement or decision.subject, source)
    if decision.verdict == Verdict.CHANGE:
        return f"changed {quoted(decision.subject)} to {became}"
    return f"{decision.verdict}ed {became}"


@register.filter
def opening(text: str, mentions: Sequence[Mention]) -> SafeString:
    return marked_part(text, around(text, [(0, 0)], _OPENING_CHARACTERS), mentions)


@register.filter
def in_context(mention: Mention, text: str) -> SafeString:
    return marked_part(text, around(text, mention.spans, _CONTEXT_CHARACTERS), [mention])


@register.filter
def pseudonyms(annotators: Iterable[str]) -> str:
    numbers = sorted((name.removeprefix("Annotator ") for name in annotators), key=lambda name: (len(name), name))
    return f"Annotator{'s' * (len(numbers) > 1)} {', '.join(numbers)}"


@register.filter
def verdict_name(verdict: str) -> str:
    return VERDICT_NAMES[verdict]
