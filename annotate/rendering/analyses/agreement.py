from collections.abc import Iterator
from statistics import median_low

from annotate.rendering.analyses.agreement_figures import coefficient, count, ratio
from annotate.rendering.analyses.agreement_pairs import between_people
from annotate.rendering.analyses.analysis import Analysis
from annotate.rendering.blocks import Chart, Figure, Section, Sentence, Series, Table
from annotate.rendering.figures import counted
from evaluation.agreement import Agreement, AgreementResult, measure
from evaluation.agreement.results import Breakdown, Measured, tag

_MATCHES = {
    "phrase": "the same concept, judged by its words",
    "span": "the same spans",
    "overlap": "spans that share a character, one to one",
    "label": "the same spans and label",
    "linked": "overlapping spans with the same concept",
    "concept": "the same concept anywhere in the item",
}
_CATEGORIES = {
    "phrase": "its whole set of phrases",
    "span": "beginning, inside or outside a mark",
    "overlap": "marked or not",
    "label": "its labels, or none",
    "linked": "its concepts, or unmarked",
    "concept": "its whole set of concepts",
}
_COEFFICIENTS = {
    "cohen_kappa": "Cohen’s kappa",
    "fleiss_kappa": "Fleiss’ kappa",
    "gwet_ac1": "Gwet’s AC1",
    "alpha_nominal": "Alpha, nominal",
    "alpha_masi": "Alpha, MASI",
    "alpha_unitizing": "Alpha, unitizing",
}
_WHY_MARKS = (
    "F1 suits this task because nobody can count the mentions that everyone rightly left unmarked, and overlap tells "
    "whether people found the same thing apart from where they ended it."
)
_WHY_LISTS = "F1 suits this task because nobody can count the concepts that everyone rightly left out, as a kappa must."
_STAGES = (
    "A stage that changes no answer is not shown. Cleaning changes only typed concepts. An item that only excluded "
    "annotators answered is in no release."
)
_BREAKDOWNS = {
    "stage": ("Before and after", _STAGES),
    "round": (
        "By round",
        "Each round’s own answers. After feedback, people have seen the gold and are not independent.",
    ),
    "label": ("By label", "Only the mentions with that label, so one that the other labelled otherwise is no match."),
    "semantic type": ("By semantic type", "Only the mentions of concepts of that type. A concept may have several."),
    "group": ("By group", ""),
    "background": (
        "By background",
        "Pairs who share a background. One that would point to a single person is left out.",
    ),
}
_WITHHELD = (
    "There are no figures for this question, because its answers would point to one person. An answer is told only "
    "if another annotator shares it, and if that leaves nobody to be known as the only one who answered otherwise."
)
_FEW_SHARED = 10
_Blocks = list[Sentence | Table | Chart]


def sections(result: AgreementResult) -> list[Section]:
    levels = {level: agreement for level, agreement in result.levels.items() if not agreement.undefined}
    if not levels:
        return [Section("Agreement", [Sentence([f"Agreement is undefined. {result.phrase.undefined}"], "lead")])]
    return [
        Section("Agreement", [*_lead(result), *_chart(levels), _matches(levels), *_undefined(result)]),
        Section("Beyond chance", _beyond_chance(levels)),
        Section("Between annotators", between_people(levels, result.lead)),
        *(_breakdown(result, number, breakdown) for number, breakdown in enumerate(result.breakdowns)),
    ]


def _opened(level: str, agreement: Agreement) -> str:
    return tag(level, "differ") if agreement.differing_items else tag(level)


def _lead(result: AgreementResult) -> Iterator[Sentence]:
    lead = result.levels[result.lead]
    parts: list[str | Figure] = [
        f"{len(lead.annotators):,} annotators agree with a mean pairwise F1 of ",
        ratio(lead.pairwise_f1, _opened(result.lead, lead)),
        " on ",
        Figure(counted(lead.items, "item"), lead.items, opens=tag(result.lead)),
        f", where a match is {_MATCHES[result.lead]}.",
    ]
    yield Sentence(parts, "lead")
    yield Sentence([_WHY_MARKS if result.lead == "overlap" else _WHY_LISTS])
    shared = median_low(pair.items for pair in lead.pairs)
    if shared < min(lead.items, _FEW_SHARED):
        warning = (
            f"Half of the pairs share {counted(shared, 'item')} at most. Every pair weighs the same in a mean, "
            "however little it shares. Alpha pools the items instead, so report it too."
        )
        yield Sentence([warning], "warning")


def _chart(levels: dict[str, Agreement]) -> Iterator[Chart]:
    series = [
        Series(name, [ratio(getattr(found, field), _opened(level, found)) for level, found in levels.items()])
        for field, name in (("pairwise_f1", "Mean pairwise F1"), ("all_way", "All-way"))
    ]
    yield Chart("levels", "Agreement at each level, with 95% intervals", "bars", [*map(str.title, levels)], series)


def _matches(levels: dict[str, Agreement]) -> Table:
    rows: list[list[str | Figure]] = [
        [
            level.title(),
            *(ratio(figure, _opened(level, found)) for figure in (found.pairwise_f1, found.all_way)),
            *(count(n, tag(level)) for n in (found.all_way.units, sum(pair.f1 is not None for pair in found.pairs))),
            *(count(n, tag(level)) for n in (found.pairwise_f1.n, found.items)),
            count(found.differing_items, tag(level, "differ")),
        ]
        for level, found in levels.items()
    ]
    note = (
        f"A match is, for {'; for '.join(f'{level}, {_MATCHES[level]}' for level in levels)}. "
        "A pair’s F1 is 2 · matches / (|A| + |B|), pooled over the items that both answered. All-way is Knowtator’s "
        "figure: the share of mentions that match in every other answer to their item. Only independent answers count. "
        "The 95% intervals are from a bootstrap of source documents."
    )
    columns = ["Level", "Mean pairwise F1", "All-way", "Mentions", "Pairs", "Documents", "Items", "Items that differ"]
    return Table("levels", "Matching mentions", columns, rows, note)


def _undefined(result: AgreementResult) -> Iterator[Sentence]:
    if reasons := _reasons({level: found.pairwise_f1 for level, found in result.levels.items()}):
        yield Sentence([reasons], "help")


def _reasons(figures: dict[str, Measured]) -> str:
    names: dict[str, list[str]] = {}
    for name, figure in figures.items():
        if figure.undefined:
            names.setdefault(figure.undefined, []).append(name)
    return " ".join(f"Undefined for {', '.join(own)}: {why[0].lower()}{why[1:]}" for why, own in names.items())


def _beyond_chance(levels: dict[str, Agreement]) -> _Blocks:
    rows: list[list[str | Figure]] = [
        [name, *(coefficient(getattr(found, field), _opened(level, found)) for level, found in levels.items())]
        for field, name in _COEFFICIENTS.items()
    ]
    for name, field in (("Units", "alpha_nominal"), ("Units, for unitizing", "alpha_unitizing")):
        universes: dict[str, Measured] = {level: getattr(found, field) for level, found in levels.items()}
        if any(universe.units for universe in universes.values()):
            rows.append(
                [name, *(count(u.units, tag(level), u.unit) if u.units else "" for level, u in universes.items())]
            )
    units = {level: "an item" if level in ("phrase", "concept") else "a word" for level in levels}
    universe = (
        "Chance needs units that are there whatever anyone proposed, so these figures are over every word or every "
        f"item. {' '.join(f'For {level}, {units[level]} is rated as {_CATEGORIES[level]}.' for level in levels)}"
    )
    reasons = dict.fromkeys(getattr(found, field).undefined for field in _COEFFICIENTS for found in levels.values())
    notes = [
        "Cohen’s kappa is the mean over pairs, and the alphas are Krippendorff’s.",
        "Over items, all but MASI need the whole sets to be equal, so they are low where sets are long."
        * ("an item" in units.values()),
        "Over words, AC1 is high whenever most words are unmarked." * ("a word" in units.values()),
        *reasons,
    ]
    columns = ["Measure", *map(str.title, levels)]
    caption = "Agreement beyond chance, with 95% intervals"
    return [Sentence([universe]), Table("chance", caption, columns, rows, " ".join(filter(None, notes)))]


def _breakdown(result: AgreementResult, number: int, breakdown: Breakdown) -> Section:
    title, note = _BREAKDOWNS[breakdown.by]
    lead, parts = result.lead, breakdown.parts
    name, caption = f"by-{breakdown.by.replace(' ', '-')}", f"Agreement {title.lower()}"
    if breakdown.question:
        name, title, caption = f"{name}-{number}", f"{title}: {breakdown.question}", f"{caption}: {breakdown.question}"
    if not parts:
        return Section(title, [Sentence([_WITHHELD], "help")])

    def opened(place: int, level: str) -> str:
        return tag(number, place) if parts[place].pairwise_f1[level].value == 1 else tag(number, place, level)

    rows: list[list[str | Figure]] = [
        [
            part.name,
            *(ratio(figure, opened(place, level), with_units=True) for level, figure in part.pairwise_f1.items()),
            coefficient(part.alpha, opened(place, lead)),
            count(part.items, tag(number, place)),
        ]
        for place, part in enumerate(parts)
    ]
    alpha = "nominal, over words that are marked or not" if lead == "overlap" else f"with MASI, over items’ {lead}s"
    if breakdown.by in ("label", "semantic type"):
        alpha += ", and also takes in the items that have no such mention"
    reasons = dict.fromkeys(figure.undefined for part in parts for figure in (*part.pairwise_f1.values(), part.alpha))
    rarer = f"{breakdown.left_out:,} more are not shown." * bool(breakdown.left_out)
    notes = [note, f"Each level has its mean pairwise F1. Alpha is {alpha}.", rarer, *reasons]
    columns = [breakdown.by.capitalize(), *map(str.title, parts[0].pairwise_f1), "Alpha", "Items"]
    points = [ratio(part.pairwise_f1[lead], opened(place, lead)) for place, part in enumerate(parts)]
    series = [Series(f"Mean pairwise F1, {lead}", points)]
    chart = Chart(name, f"{caption}, at the {lead} level", "bars", [part.name for part in parts], series)
    return Section(title, [chart, Table(name, caption, columns, rows, " ".join(filter(None, notes)))])


ANALYSIS = Analysis("Agreement", AgreementResult, measure, sections, reads=("backgrounds",))
