from datetime import datetime
from itertools import chain, islice

from django import template
from django.utils import dateformat

from annotate.rendering import figures
from annotate.rendering.alternatives import shift_in_words
from annotate.rendering.markdown import markdown
from annotate.rendering.words import DEEDS_DONE, rule_name
from corpus.documents import Document, Mention
from evaluation import cleaning

register = template.Library()
register.filter(markdown)
register.filter(rule_name)
register.filter(shift_in_words)
register.filter(figures.percent)
register.filter(figures.interval)
register.filter(figures.counted)
register.filter(figures.duration)


@register.filter(expects_localtime=True)
def when(moment: datetime) -> str:
    return dateformat.format(moment, "j M Y, H:i T")


@register.filter
def cleaning_rule(name: str) -> str:
    return cleaning.RULES[name].title


@register.filter
def done(deed: str) -> str:
    return DEEDS_DONE[deed]


@register.filter
def along(ratio: float) -> str:
    """A ratio as an SVG length."""
    return f"{100 * ratio:.3f}%"


@register.filter
def from_top(ratio: float) -> str:
    """A ratio as an SVG height above the axis, which is measured downwards."""
    return along(1 - ratio)


@register.filter
def some_mentions(document: Document) -> list[Mention]:
    return list(islice(chain.from_iterable(document.annotations.values()), 6))


@register.filter
def modulo(number: int, divisor: int) -> int:
    return number % divisor
