"""The workbench's mentions. It sends one as JSON on each line, so that two tabs' lines can be put together."""

import msgspec

from annotate.models import Study
from corpus import limits
from corpus.documents import Mention, Span, quote
from corpus.errors import InputError, excerpt


class _Mark(msgspec.Struct, forbid_unknown_fields=True):
    text: str
    spans: tuple[Span, ...]
    label: str = ""
    concepts: tuple[str, ...] = ()
    attributes: dict[str, str | bool] = {}


_decode = msgspec.json.Decoder(_Mark).decode


def read_marks(typed: str, text: str, study: Study) -> list[Mention]:
    lines = typed.split("\n", limits.ANSWER_MENTIONS + 1)
    if len(lines) > limits.ANSWER_MENTIONS:
        raise InputError(f"An answer may hold at most {limits.ANSWER_MENTIONS:,} mentions.")
    try:
        marks = [_decode(line) for line in lines if line]
    except msgspec.DecodeError as error:
        raise InputError(f"A mark cannot be read ({error}).") from None
    return [_checked(mark, text, study) for mark in marks]


def _checked(mark: _Mark, text: str, study: Study) -> Mention:
    edges = [edge for span in mark.spans for edge in span]
    in_order = edges and edges == sorted(set(edges)) and edges[0] >= 0 and edges[-1] <= len(text)
    if not in_order or quote(text, mark.spans) != mark.text:
        raise InputError(f"The mark {excerpt(mark.text)} is not at its place in the text. Reload the page.")
    if mark.label not in (study.labels or [""]):
        raise InputError(f"The study has no label {excerpt(mark.label)}. Reload the page.")
    allowed = {attribute.name: attribute.values for attribute in study.attributes}
    if any(value not in allowed.get(name, ()) for name, value in mark.attributes.items()):
        raise InputError(f"The mark {excerpt(mark.text)} has an attribute that the study lacks. Reload the page.")
    if any(len(concept) > limits.NAME_CHARACTERS for concept in mark.concepts):
        raise InputError(f"An id may be at most {limits.NAME_CHARACTERS} characters long.")
    return Mention(mark.text, mark.spans, mark.label, mark.concepts, dict(mark.attributes))
