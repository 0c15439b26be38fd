"""A release and some runs, read as the plain values that analyses take."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from django.db.models import ExpressionWrapper, F, QuerySet
from msgspec import Struct
from msgspec.structs import replace

from annotate.models.batches import in_batches
from annotate.models.fields import ValueField
from annotate.models.items import DETAILS, ItemContent
from annotate.models.releases import Release, ReleaseItem
from annotate.models.runs import Run
from annotate.models.tuning import Decided
from annotate.models.vocabularies import StoredVocabulary, StudyVocabulary
from corpus.documents import Answers, Document, Mention
from corpus.seen import Seen
from evaluation.exposure import exposed
from evaluation.material import Material, Output, RunFacts, Setting, StudyItem
from evaluation.splits import on_equal_terms
from recognizers.interface import Recognizer
from recognizers.outcomes import outcomes
from recognizers.trained import seen_by

_ITEM_FIELDS = [f"item__{name}" for name in ItemContent._fields]
# A file's other columns may name people, and would end up in the bundle.
_META = {*DETAILS, "source", "title_length"}


class _Voted(Struct, frozen=True):
    """The part of `Derived` that analyses read. The rest is most of it, and is skipped undecoded."""

    typed: Answers = {}
    cleaned: Answers = {}
    gold: list[Mention] = []
    independent: Answers | None = None


@dataclass(frozen=True)
class Choice:
    """What a coordinator asks for the results of."""

    release: Release
    # In the order of their numbers.
    runs: tuple[Run, ...] = ()

    @classmethod
    def numbered(cls, release: Release, runs: Iterable[int]) -> "Choice":
        return cls(release, tuple(release.study.runs.filter(number__in=runs).order_by("number")))

    @property
    def vocabularies(self) -> list[StudyVocabulary]:
        return list(filter(None, [self.release.vocabulary, *(run.vocabulary for run in self.runs)]))

    @property
    def licensed_files(self) -> set[str | None]:
        """A study may hold one vocabulary twice, and have marked only one of them."""
        marked = StoredVocabulary.objects.filter(study=self.release.study_id, licensed=True)
        return {
            stored.file.name for stored in (*marked, *(used.stored for used in self.vocabularies)) if stored.licensed
        }


def setting_of(choice: Choice) -> Setting:
    """Every page of results asks for this, to see whether a stored result still holds. So it reads no items."""
    release = choice.release
    decided = Decided.of(release.study)
    return Setting(
        task=release.study.task,
        rule=release.summary.rule,
        runs=[_run_facts(run, decided) for run in choice.runs],
        hides_test=decided.first is None,
        clusters=decided.clusters,
        blocks=decided.blocks,
        backgrounds=release.summary.backgrounds,
        resortings=list(release.study.resortings.order_by("pk").values_list("resorting", flat=True)),
    )


def _run_facts(run: Run, decided: Decided) -> RunFacts:
    model = run.study.trained_models.filter(file=run.model.name).first() if run.model else None
    return RunFacts(
        number=run.number or 0,
        name=", ".join([f"Run {run.number}: {run.recognizer}", *run.changed_settings]),
        recognizer=run.recognizer,
        options=run.options,
        adjustments=run.adjustments,
        learned_mentions=bool(model and model.trained_on and any(c.annotated_items for c in model.trained_on.corpora)),
        frozen=decided.frozen_for(run),
        post_hoc=decided.post_hoc(run),
    )


def _study_item(row: Any, content: ItemContent, outputs: dict[int, Output]) -> StudyItem:
    derived: _Voted = row.voted
    return StudyItem(
        position=row.position,
        id=content.key,
        text=content.text,
        meta={key: value for key, value in content.as_document({}).meta.items() if key in _META},
        gold=derived.gold,
        typed=derived.typed,
        cleaned=derived.cleaned,
        independent=derived.independent,
        outputs=outputs,
        round=row.round,
        history=row.history or [],
    )


def material_of(
    choice: Choice, setting: Setting, *, traced: bool = False, advance: Callable[[int], None] = lambda items: None
) -> Material:
    release = choice.release

    def items() -> Iterator[StudyItem]:
        explainers = {run: run.make_recognizer() for run in choice.runs if traced and run.can_be_tried}
        seen = {run.number: seen_by(Path(run.model.path)) for run in choice.runs if run.model}
        for batch in in_batches(_values(release.rows.all()), 200):
            yield from (
                _with_exposure(item, seen) for item in _study_items(batch, choice, explainers if traced else None)
            )
            advance(len(batch))

    vocabularies = {run.number or 0: run.open_vocabulary() for run in choice.runs}
    return on_equal_terms(
        Material(setting, items, release.vocabulary.opened if release.vocabulary else None, vocabularies)
    )


def _with_exposure(item: StudyItem, seen: Mapping[int | None, Seen]) -> StudyItem:
    if not seen:
        return item
    document = Document(item.id, item.text, item.meta)
    outputs = {n: exposed(one, document, item.gold, seen[n]) if n in seen else one for n, one in item.outputs.items()}
    return replace(item, outputs=outputs)


def items_at(choice: Choice, positions: tuple[int, ...]) -> list[StudyItem]:
    rows = choice.release.rows.filter(position__in=positions).order_by("position")
    return _study_items(list(_values(rows)), choice, None)


def _values(rows: QuerySet[ReleaseItem]) -> QuerySet[ReleaseItem, Any]:
    voted = ExpressionWrapper(F("derived"), output_field=ValueField(_Voted))
    return rows.annotate(voted=voted).values_list(*_ITEM_FIELDS, "position", "voted", "round", "history", named=True)


def _study_items(rows: list[Any], choice: Choice, explainers: Mapping[Run, Recognizer] | None) -> list[StudyItem]:
    """Without `explainers`, no output has a trace."""
    positions = [row.position for row in rows]
    stored = [(run, _outputs(run, positions, traced=explainers is not None)) for run in choice.runs]
    items = []
    for row in rows:
        content, outputs = ItemContent._make(row[: len(_ITEM_FIELDS)]), {}
        for run, found in stored:
            if row.position <= run.item_count:
                output = found.get(row.position) or Output()
                if explainers and run in explainers:
                    output = _explained(output, content.text, explainers[run])
                outputs[run.number or 0] = output
        items.append(_study_item(row, content, outputs))
    return items


def _outputs(run: Run, positions: list[int], *, traced: bool) -> dict[int, Output]:
    fields = ["mentions", "unadjusted", "failure", *["trace"] * traced]
    rows = run.rows.filter(position__in=positions).values_list("position", *fields)
    return {position: Output(*values) for position, *values in rows}


def _explained(output: Output, text: str, recognizer: Recognizer) -> Output:
    if output.failure or output.trace:
        return output
    [again] = outcomes(recognizer, [text], traced=True)
    # A recognizer that has changed since the run would explain other mentions than the run's.
    return replace(output, trace=again.trace) if again.mentions == (output.unadjusted or output.mentions) else output
