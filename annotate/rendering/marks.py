from collections import Counter
from collections.abc import Iterable
from itertools import pairwise

from django.utils.html import format_html_join
from django.utils.safestring import SafeString

from corpus.documents import Mention


def marked_text(text: str, mentions: Iterable[Mention]) -> SafeString:
    """The text, escaped, with `<mark>` around whatever any mention covers."""
    steps = Counter({0: 0, len(text): 0})
    for start, end in (span for mention in mentions for span in mention.spans):
        steps[start] += 1
        steps[end] -= 1
    depth = 0
    pieces = []
    for start, end in pairwise(sorted(steps)):
        depth += steps[start]
        tags = (SafeString("<mark>"), SafeString("</mark>")) if depth else ("", "")
        pieces.append((tags[0], text[start:end], tags[1]))
    return format_html_join("", "{}{}{}", pieces)
