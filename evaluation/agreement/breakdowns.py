"""The figures of the independent answers, and the same by stage, label, type, group, round and background."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from evaluation.agreement.arrays import Ints, Mask, grouped, runs
from evaluation.agreement.levels import LEVELS, Measures, undefined
from evaluation.agreement.panels import Panel
from evaluation.agreement.reading import Encoded
from evaluation.agreement.results import Agreement, AgreementResult, Breakdown, Measured, Part, tag
from evaluation.agreement.versions import EVERYONE, HEADLINE, RAW, TYPED, VOTING
from evaluation.material import Material, Tags
from vocabulary.lookup import Vocabulary

MOST_PARTS = 30
_BY_PREFERENCE = ("overlap", "phrase", "concept")
_NO_PAIR = Measured(undefined="No two of these annotators answered the same item.")


class _Choice(NamedTuple):
    name: str
    panel: Callable[[], Panel]
    # By annotator. If it is given, only the pairs of people whose numbers differ count.
    sides: Ints | None = None


def measure_all(material: Material, tags: Tags) -> AgreementResult:
    study = Encoded(material)
    levels = {level: _headline(study, level, tags) for level in LEVELS}
    defined = [level for level, agreement in levels.items() if not agreement.undefined]
    lead = next((level for level in _BY_PREFERENCE if level in defined), "phrase")
    breakdowns: list[Breakdown] = []
    for by, question, choices in _choices(study, material) if defined else ():
        parts = [
            _part(study, choice, defined, lead, partial(_tag, tags, len(breakdowns), number))
            for number, choice in enumerate(choices[:MOST_PARTS])
        ]
        breakdowns.append(Breakdown(by, parts, question, len(choices) - len(parts)))
    return AgreementResult(lead, **levels, breakdowns=breakdowns)


def _tag(tags: Tags, *names: str | int, panel: Panel, comparisons: Mask | Ints | slice) -> None:
    item = panel.item[panel.comparisons[0][comparisons]]
    if len(item):
        tags.positions[tag(*names)].frombytes(panel.table.position[panel.items[item[runs(item)[0]]]].tobytes())


def _headline(study: Encoded, level: str, tags: Tags) -> Agreement:
    if reason := study.why_undefined(level):
        return undefined(reason)
    panel = study.at(level, study.headline)
    measures = Measures(panel, LEVELS[level], all_way=True)
    differs, tag_items = measures.f1.differs, partial(_tag, tags, level, panel=panel)
    tag_items(comparisons=slice(None))
    tag_items("differ", comparisons=differs)
    for pair, own in enumerate(grouped(panel.cells.pair[panel.cells.of_comparison]) if measures.has_matrix else ()):
        tag_items("shared", pair, comparisons=own)
        tag_items("pair", pair, comparisons=own[differs[own]])
    for number, sides in enumerate(grouped(panel.annotator[np.column_stack(panel.comparisons).ravel()])):
        own = sides // 2
        tag_items("annotator", number, comparisons=own[differs[own]] if differs[own].any() else own)
    return measures.everything()


def _part(study: Encoded, choice: _Choice, levels: list[str], lead: str, tag_items: Callable[..., None]) -> Part:
    whole = choice.panel()
    # An item with none of the mentions that are heeded adds nothing to an F1, although it does to alpha.
    touched = whole if whole.heeded is None else whole.only(np.isin(whole.item, whole.item[whole.rows().answer]))
    f1, alpha, items = dict.fromkeys(levels, _NO_PAIR), _NO_PAIR, 0
    for level in levels:
        if not len((panel := study.at(level, touched)).items):
            continue
        measures, cells = Measures(panel, LEVELS[level]), panel.cells
        pairs, counted = None, np.ones(len(cells.of_comparison), bool)
        if choice.sides is not None:
            crosses = np.not_equal(*(choice.sides[annotator] for annotator in cells.annotators))
            pairs, counted = np.flatnonzero(crosses), crosses[cells.pair][cells.of_comparison]
        f1[level] = measures.f1.mean(pairs)
        tag_items(level, panel=panel, comparisons=measures.f1.differs & counted)
        if level == lead:
            tag_items(panel=panel, comparisons=counted)
            items = int(np.count_nonzero(panel.by_item(counted)))
            if choice.sides is None:
                alpha = (measures if touched is whole else Measures(study.at(level, whole), LEVELS[level])).alpha()
            else:
                alpha = Measured(undefined="Alpha is for a set of annotators, and not for some of their pairs.")
    return Part(choice.name, items, f1, alpha)


def _choices(study: Encoded, material: Material) -> Iterator[tuple[str, str, list[_Choice]]]:
    """A breakdown that would only repeat the headline is left out."""
    items = study.versions
    stages = [stage for stage in (TYPED, EVERYONE, VOTING) if items[stage] != items[HEADLINE]]
    if items[RAW] not in (items[TYPED], items[EVERYONE]):
        stages.append(RAW)
    rounds = [version for version in items if version.by == "round"]
    groups = sorted(study.groups, key=lambda group: (-len(study.groups[group]), group))
    found = {
        "stage": [_Choice(v.name, partial(study.panel, items[v])) for v in sorted([*stages, HEADLINE])],
        "round": [_Choice(v.name, partial(study.panel, items[v])) for v in sorted(rounds)],
        "label": _by_mention(study, study.table.label, [[label] if label else [] for label in study.table.labels]),
        "semantic type": _by_mention(study, study.table.about, _types(study.table.concepts, material.vocabulary)),
        "group": [_Choice(group, partial(study.panel, study.groups[group])) for group in groups],
    }
    yield from ((by, "", choices) for by, choices in found.items() if len(choices) > 1)
    for question, answers in material.setting.backgrounds.items():
        yield "background", question, _by_background(study, answers)


def _types(concepts: list[str], vocabulary: Vocabulary | None) -> list[list[str]]:
    if vocabulary is None:
        return [[] for _ in concepts]
    return [vocabulary.type_names(concept) if concept else [] for concept in map(vocabulary.with_id, concepts)]


def _by_mention(study: Encoded, column: Ints, names: list[list[str]]) -> list[_Choice]:
    """`names` says what each value in a column of the things said belongs to. The most frequent comes first."""
    values = defaultdict(list)
    for value, own in enumerate(names):
        for name in own:
            values[name].append(value)
    if len(values) < 2:
        return []
    uses = np.bincount(column[study.headline.rows().said] + 1, minlength=len(names) + 1)[1:]
    counts = {name: int(uses[own].sum()) for name, own in values.items()}

    def heeding(name: str) -> Panel:
        return Panel(study.table, study.headline.answers, np.isin(column, values[name]))

    used = sorted(filter(counts.__getitem__, counts), key=lambda name: (-counts[name], name))
    return [_Choice(name, partial(heeding, name)) for name in used]


def _by_background(study: Encoded, answers: dict[str, str]) -> list[_Choice]:
    values, panel = sorted(set(answers.values())), study.headline
    sides = np.array([values.index(answers[name]) if name in answers else -1 for name in study.table.annotators])
    choices = [_Choice(value, partial(panel.only, sides[panel.annotator] == n)) for n, value in enumerate(values)]
    if len(values) > 1:
        choices.append(_Choice("Across backgrounds", partial(panel.only, sides[panel.annotator] >= 0), sides))
    return choices
