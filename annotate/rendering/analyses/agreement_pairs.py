"""Agreement for each pair of annotators, and for each annotator."""

from annotate.rendering.analyses.agreement_figures import coefficient, count, ratio
from annotate.rendering.blocks import Chart, Figure, Sentence, Table
from annotate.rendering.figures import UNDEFINED, counted, percent
from evaluation.agreement import Agreement, PairAgreement
from evaluation.agreement.results import LARGEST_MATRIX, tag
from evaluation.intervals import Estimate

_MOST_ANNOTATORS = 40


def between_people(levels: dict[str, Agreement], lead: str) -> list[Sentence | Table | Chart]:
    first = sorted(levels, key=lambda level: level != lead)
    shown = [level for level in first if len(levels[level].annotators) <= LARGEST_MATRIX]
    blocks: list[Sentence | Table | Chart] = [_matrix(level, levels[level], folded=level != lead) for level in shown]
    if lead in shown:
        blocks.append(_pairs(lead, levels[lead]))
    else:
        pairs = counted(len(levels[lead].pairs), "pair")
        blocks.append(Sentence([f"A matrix of {pairs} could not be read. The JSON of “goldsmith agree” has them all."]))
    if len(levels[lead].annotators) > 2:
        blocks.append(_annotators(levels, lead, folded=lead in shown))
    return blocks


def _in_order(name: str) -> tuple[int, str]:
    """Annotator 9 comes before Annotator 10."""
    return len(name), name


def _opened(level: str, number: int, pair: PairAgreement) -> str:
    return tag(level, "shared" if 2 * pair.matches == pair.mentions else "pair", number)


def _f1(level: str, number: int, pair: PairAgreement, beside: str = "") -> Figure:
    return ratio(Estimate(pair.f1, pair.low, pair.high), _opened(level, number, pair), beside=beside)


def _matrix(level: str, found: Agreement, *, folded: bool) -> Table:
    names = sorted(found.annotators, key=_in_order)
    cells = {
        frozenset(pair.annotators): _f1(level, number, pair, counted(pair.items, "item"))
        for number, pair in enumerate(found.pairs)
    }
    apart = Figure(UNDEFINED, detail="no shared item")
    rows: list[list[str | Figure]] = [
        [name, *[""] * place, *(cells.get(frozenset((name, other)), apart) for other in names[place + 1 :])]
        for place, name in enumerate(names[:-1])
    ]
    mean = found.pairwise_f1.value
    note = f"The mean is {percent(mean)}. Each pair has its 95% interval and the items that both answered."
    return Table(f"matrix-{level}", f"Pairwise F1 at the {level} level", ["Annotator", *names[1:]], rows, note, folded)


def _pairs(level: str, found: Agreement) -> Table:
    named = [(sorted(map(_in_order, pair.annotators)), number, pair) for number, pair in enumerate(found.pairs)]
    rows: list[list[str | Figure]] = [
        [
            " and ".join(name for _, name in names),
            _f1(level, number, pair),
            coefficient(pair.cohen_kappa, _opened(level, number, pair)),
            *(count(n, tag(level, "shared", number)) for n in (pair.matches, pair.mentions, pair.items)),
        ]
        for names, number, pair in sorted(named)
    ]
    columns = ["Pair", "F1", "Cohen’s kappa", "Matches", "Mentions", "Items"]
    note = f"Mentions are those of both annotators. Kappa is over {found.cohen_kappa.unit or 'words'}."
    return Table("pairs", f"Each pair’s counts at the {level} level", columns, rows, note, folded=True)


def _annotators(levels: dict[str, Agreement], lead: str, *, folded: bool) -> Table:
    own = levels[lead].annotators
    names = sorted(own, key=lambda name: (own[name].value is None, own[name].value, _in_order(name)))
    cells = [
        {
            name: ratio(figure, tag(level, "annotator", number), with_units=True)
            for number, (name, figure) in enumerate(found.annotators.items())
        }
        for level, found in levels.items()
    ]
    rows: list[list[str | Figure]] = [
        [name, *(column.get(name, Figure(UNDEFINED)) for column in cells)] for name in names[:_MOST_ANNOTATORS]
    ]
    note = f"The mean F1 of each one’s pairs, lowest first at the {lead} level."
    if len(rows) < len(names):
        note += f" These are {len(rows)} of {len(names):,}."
    return Table(
        "annotators", "Each annotator with the others", ["Annotator", *map(str.title, levels)], rows, note, folded
    )
