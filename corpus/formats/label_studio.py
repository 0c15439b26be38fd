"""Label Studio's JSON and JSON-MIN exports. Results that share an id describe one mention."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

import msgspec

from corpus.documents import Answers, Document, Mention
from corpus.files import Source
from corpus.formats.checks import Record, gathered
from corpus.identifiers import looks_like_ids, split_ids
from corpus.json_streams import records, shape_of
from corpus.offsets import placed

ANNOTATOR = "label-studio"


class _Value(msgspec.Struct):
    start: int | None = None
    end: int | None = None
    text: str | list[str] | None = None
    labels: list[str] = []
    choices: list[str] = []
    taxonomy: list[list[str]] = []


class _Annotation(msgspec.Struct):
    result: list[dict[str, Any]] | None = None
    completed_by: int | str | dict[str, Any] | None = None
    was_cancelled: bool = False


class _Task(msgspec.Struct):
    data: dict[str, Any]
    id: int | str | None = None
    annotations: list[_Annotation] = []
    completions: list[_Annotation] = []
    predictions: list[Any] = []
    drafts: list[Any] = []


def claims(source: Source) -> bool:
    shape = shape_of(source)
    return "map" in (shape.get("data"), shape.get("item.data")) or "item.annotation_id" in shape


def read(source: Source) -> Iterator[Record]:
    if "item.annotation_id" in shape_of(source):
        return read_short(records(source, "item", dict[str, Any]), source)
    return _documents(records(source, "item" if "item" in shape_of(source) else "", _Task), source)


def read_short(short: Iterable[dict[str, Any]], source: Source) -> Iterator[Record]:
    """JSON-MIN and CSV have a record for each annotation."""
    return gathered(_documents(map(_expanded, short), source), source)


def _expanded(record: dict[str, Any]) -> _Task:
    regions = [(name, region) for name, value in record.items() if isinstance(value, list) for region in value]
    results = [
        {"type": "labels", "from_name": name, "value": region} for name, region in regions if isinstance(region, dict)
    ]
    data = {
        name: value for name, value in record.items() if not name.endswith("_at") and name not in ("id", "annotator")
    }
    return _Task(
        data, record.get("id"), [_Annotation(results, record.get("annotator"))] if record.get("annotation_id") else []
    )


def _documents(tasks: Iterator[_Task], source: Source) -> Iterator[Record]:
    skipped: Counter[str] = Counter()
    for task in tasks:
        key = str(next(filter(None, (task.data.get("pmid"), task.data.get("id"), task.id)), ""))
        annotations = task.annotations + task.completions
        skipped.update({"prediction(s)": len(task.predictions), "draft(s)": len(task.drafts)})
        text = _text(task, annotations)
        if text is None:
            raise source.error(f"task {key} has no text, and so no text spans. Goldsmith reads only text projects.")
        answers: Answers = {}
        for annotation in annotations:
            who = (
                annotation.completed_by.get("id")
                if isinstance(annotation.completed_by, dict)
                else annotation.completed_by
            )
            name = ANNOTATOR if who is None else f"user {who}"
            skipped["skipped or superseded annotation(s)"] += annotation.was_cancelled or name in answers
            if not annotation.was_cancelled:
                try:
                    mentions = list(_mentions(annotation.result or [], skipped))
                except msgspec.ValidationError as error:
                    raise source.error(f"task {key} has a result that is not a span of text ({error}).") from None
                answers[name] = placed(mentions, text, lambda why, _: source.note(f"in task {key}, {why}"))  # noqa: B023
        yield (
            0,
            Document(key, text, {name: task.data[name] for name in ("group", "split") if name in task.data}, answers),
        )
    for kind, count in (+skipped).items():
        source.note(f"{count:,} {kind} were not read.")


def _text(task: _Task, annotations: list[_Annotation]) -> str | None:
    """The project names the text's key. It is the one that the results point to, or else the longest."""
    results = [result for annotation in annotations for result in annotation.result or ()]
    keys = [str(result.get(field, "")).lstrip("$") for result in results for field in ("source", "to_name")]
    is_media = ("image", "audio", "video", "img")
    texts = {key: value for key, value in task.data.items() if isinstance(value, str) and key not in is_media}
    if any(key in is_media for key in keys):
        return None
    return next((texts[key] for key in (*keys, "text") if key in texts), max(texts.values(), key=len, default=None))


def _mentions(results: list[dict[str, Any]], skipped: Counter[str]) -> Iterator[Mention]:
    regions = defaultdict(list)
    for place, result in enumerate(results):
        if str(result.get("type")).strip().lower() in ("labels", "choices", "textarea", "taxonomy"):
            value = msgspec.convert(result.get("value"), _Value, strict=False)
            regions[str(result.get("id", place))].append((str(result.get("from_name", "")), value))
        else:
            skipped[f"result(s) of the type “{result.get('type')}”"] += 1

    for parts in regions.values():
        values = [value for _, value in parts]
        spans = {(value.start, value.end) for value in values if value.start is not None and value.end is not None}
        words = next((value.text for value in values if isinstance(value.text, str)), "")
        stated = {
            name: [*value.choices, *(path[-1] for path in value.taxonomy if path), *typed]
            for name, value in parts
            for typed in [value.text if isinstance(value.text, list) else []]
        }
        if not spans and not words:
            # A box for the whole task holds listed concepts.
            typed = [
                line
                for value in values
                if isinstance(value.text, list)
                for text in value.text
                for line in text.splitlines()
            ]
            skipped["choice(s) about a whole task"] += not typed
            yield from (Mention(line) for line in typed if line.strip())
            continue
        concepts = tuple(
            i for given in stated.values() for text in given if looks_like_ids(text) for i in split_ids(text)
        )
        attributes = {name: "|".join(given) for name, given in stated.items() if not all(map(looks_like_ids, given))}
        for label in [label for value in values for label in value.labels] or [""]:
            yield Mention(words, tuple(spans), label, concepts, attributes)
