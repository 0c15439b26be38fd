"""A dispute as an adjudicator sees it: one line for each version, with the same words of the text in each."""

from collections.abc import Iterable, Sequence

from django.utils.html import format_html
from django.utils.safestring import SafeString
from msgspec import Struct

from annotate.rendering.marks import marked_text
from annotate.rendering.mentions import concept_names, each_detail
from corpus.documents import Answers, Mention, Span
from evaluation.disputes import versions_of
from evaluation.rulings import Docket
from vocabulary.lookup import Vocabulary

_CONTEXT_CHARACTERS = 28
_LONGEST_LINE = 1200
_TEXT_AROUND = 2500


class Line(Struct, frozen=True):
    """A version to pick."""

    token: int
    number: int
    mention: Mention
    annotators: list[str]
    marked: SafeString
    # Its label, concepts and attributes, each with whether it tells this line from another.
    details: list[tuple[str, bool]]
    is_gold: bool


class Lineup(Struct, frozen=True):
    lines: list[Line]
    # The voters who gave none of these, and the same words without a mark.
    silent: list[str]
    unmarked: SafeString


def line_up(docket: Docket, place: int, voters: Iterable[str], vocabulary: Vocabulary | None) -> Lineup:
    dispute = docket.outcomes[place].dispute
    versions = [
        (docket.outcomes[one], docket.token(one), number, version)
        for one in sorted([place, *(dispute.rivals if dispute else ())])
        for number, version in enumerate(versions_of(docket.outcomes[one].candidate))
    ]
    window = around(docket.text, [span for *_, version in versions for span in version.mention.spans])
    names = concept_names((version.mention for *_, version in versions), vocabulary)
    details = [each_detail(version.mention, names) for *_, version in versions]
    shared = set(details[0]).intersection(*details) if len(details) > 1 else set()
    lines = [
        Line(
            token,
            number,
            version.mention,
            version.annotators,
            marked_part(docket.text, window, [version.mention]),
            [(detail, detail not in shared) for detail in said],
            outcome.gold is not None and (not outcome.candidate.versions or _same(outcome.gold, version.mention)),
        )
        for (outcome, token, number, version), said in zip(versions, details, strict=True)
    ]
    spoke = {annotator for line in lines for annotator in line.annotators}
    return Lineup(lines, [voter for voter in voters if voter not in spoke], marked_part(docket.text, window, []))


def _same(gold: Mention, version: Mention) -> bool:
    return all(getattr(gold, part) == getattr(version, part) for part in ("spans", "label", "concepts", "attributes"))


def around(text: str, spans: Sequence[Span], context: int = _CONTEXT_CHARACTERS) -> Span:
    """From a few words before the spans to a few after. Empty without spans."""
    if not spans:
        return 0, 0
    first, last = min(start for start, _ in spans), max(end for _, end in spans)
    start, end = max(first - context, 0), min(last + context, len(text))
    start = start and (text.find(" ", start, first) + 1 or start)
    if end < len(text) and (space := text.rfind(" ", last, end)) > 0:
        end = space
    return start, min(end, start + _LONGEST_LINE + 2 * context)


def marked_part(text: str, window: Span, mentions: Iterable[Mention]) -> SafeString:
    """Part of the text, with an ellipsis where it is cut."""
    start, end = window
    return format_html("{}{}{}", "… " * (start > 0), _marked(text, window, mentions), " …" * (0 < end < len(text)))


def _marked(text: str, window: Span, mentions: Iterable[Mention]) -> SafeString:
    start, end = window
    spans = (span for mention in mentions for span in mention.spans)
    inside = tuple((max(a, start) - start, min(b, end) - start) for a, b in spans if a < end and b > start)
    return marked_text(text[start:end], [Mention(spans=inside)])


class Passage(Struct, frozen=True):
    """An item's text or, of a long one, the part around the mention in hand."""

    window: Span
    marked: SafeString


def passage(text: str, gold: Sequence[Mention], focus: Sequence[Span]) -> Passage:
    start, end = around(text, focus or [(0, 0)], _TEXT_AROUND)
    first, last = (focus[0][0], min(focus[-1][1], end)) if focus else (start, start)
    before, inside, after = (_marked(text, part, gold) for part in ((start, first), (first, last), (last, end)))
    marked = format_html('{}<span class="in-hand">{}</span>{}', before, inside, after)
    # A browser would drop a bare carriage return, and so miscount the place of a selection.
    return Passage((start, end), SafeString(marked.replace("\r", "&#13;")))


def answers_marked(text: str, window: Span, answers: Answers) -> list[tuple[str, list[Mention], SafeString | None]]:
    """Each annotator's listed concepts, and their marks on the text."""
    return [
        (
            annotator,
            [mention for mention in answer if not mention.spans],
            marked_part(text, window, answer) if any(mention.spans for mention in answer) else None,
        )
        for annotator, answer in answers.items()
    ]
