"""Lining up systems' documents with the gold's, to make the material for scoring whole files."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from msgspec.structs import replace

from corpus.copies import attached, is_copy
from corpus.documents import FAILURE, Document, Mention
from corpus.errors import InputError, excerpt
from corpus.formats.metamap.model import ANNOTATOR
from corpus.formats.metamap.writing import UNREADABLE, is_unreadable
from corpus.seen import TRAINED_ON, Seen
from corpus.traces import trace_in
from evaluation.exposure import exposed
from evaluation.material import Material, Output, RunFacts, Setting, StudyItem
from vocabulary.adjustments import Adjuster, Adjustments
from vocabulary.lookup import Vocabulary


@dataclass
class LinedUp:
    """One system's output, by the id of each annotated gold item."""

    outputs: dict[str, Output] = field(default_factory=dict)
    # Gold items that the system's file lacks. Many tools omit an item in which they find nothing.
    missing_items: int = 0
    # The system's items that nobody annotated.
    unscored_items: int = 0
    # The system's mentions whose spans do not fit the gold's text. They count only by their words and concepts.
    misplaced_mentions: int = 0
    learned_mentions: bool = False


def line_up(
    gold: Mapping[str, Document], system: Iterable[Document], vocabulary: Vocabulary | None, seen: Seen | None = None
) -> LinedUp:
    """`seen` is what the system's model was trained on."""
    wanted = {key: document for key, document in gold.items() if document.annotations}
    # A subset filters the system's output, and never the gold.
    within_subset = Adjuster(Adjustments(), vocabulary).passing
    outputs: dict[str, Output] = {}
    misplaced: list[str] = []
    unscored, is_metamap = 0, False
    for document in system:
        is_metamap |= ANNOTATOR in document.annotations
        if not (item := wanted.pop(document.id, None)):
            unscored += 1
        elif cause := document.meta.get(FAILURE):
            outputs[item.id] = Output(failure=str(cause))
        else:
            placed = _on_gold_text(document, item, misplaced.append)
            found, trained_on = within_subset(only_answer(placed)), str(document.meta.get(TRAINED_ON, ""))
            outputs[item.id] = Output(found, trace=trace_in(placed), trained_on=trained_on)
    if not outputs:
        raise InputError("it has no item with the id of an annotated gold item.")
    if all(output.failure for output in outputs.values()):
        raise InputError("the recognizer failed on every annotated gold item.")
    for key in [key for key, item in wanted.items() if is_metamap and is_unreadable(item.text)]:
        outputs[wanted.pop(key).id] = Output(failure=UNREADABLE)
    outputs |= dict.fromkeys(wanted, Output())
    if seen:
        outputs = {key: exposed(output, gold[key], only_answer(gold[key]), seen) for key, output in outputs.items()}
    return LinedUp(outputs, len(wanted), unscored, len(misplaced), bool(seen and seen.mentions))


def material_of_files(
    gold: Mapping[str, Document],
    systems: Mapping[str, LinedUp],
    answers: Mapping[str, Document],
    vocabulary: Vocabulary | None,
    setting: Setting,
) -> Material:
    """The task and the runs of the setting are filled in."""
    items = []
    for position, item in enumerate((item for item in gold.values() if item.annotations), 1):
        given = _on_gold_text(answers[item.id], item, lambda _: None).annotations if item.id in answers else {}
        outputs = {number: system.outputs[item.id] for number, system in enumerate(systems.values(), 1)}
        items.append(
            StudyItem(position, item.id, item.text, item.meta, only_answer(item), cleaned=given, outputs=outputs)
        )
    runs = [
        RunFacts(number, name, learned_mentions=system.learned_mentions)
        for number, (name, system) in enumerate(systems.items(), 1)
    ]
    setting = replace(setting, task=_task_of(items), runs=runs)
    return Material(setting, items.__iter__, vocabulary, {run.number: vocabulary for run in runs})


def _task_of(items: Sequence[StudyItem]) -> str:
    """Where people gave only ids, as for the 2009 study's sentences, they did not list phrases."""
    if any(mention.spans for item in items for mention in item.gold):
        return "span"
    given = (mention for item in items for answer in (item.gold, *item.cleaned.values()) for mention in answer)
    return "span" if all(mention.concepts for mention in given) else "list"


def only_answer(document: Document) -> list[Mention]:
    if len(document.annotations) > 1:
        raise InputError(
            f"item {document.id} has {len(document.annotations)} annotators, and scoring needs one. "
            "Combine them with `goldsmith consensus`."
        )
    return next(iter(document.annotations.values()), [])


def _on_gold_text(document: Document, item: Document, complain: Callable[[str], None]) -> Document:
    if document.text and item.text and not is_copy(document.text, item.text):
        raise InputError(f"item {item.id} reads {excerpt(document.text)}, which is not the gold's text for that id.")
    return attached(document, item.text, complain) if item.text else document
