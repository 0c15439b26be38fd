from annotate.rendering.analyses.analysis import Analysis
from annotate.rendering.blocks import Chart, Figure, Section, Sentence, Series, Table
from annotate.rendering.figures import UNDEFINED, counted, percent
from evaluation.corpus_statistics import (
    MANY_CONCEPTS,
    CorpusStatistics,
    Part,
    measure,
    with_concepts,
    with_gold,
    with_label,
)

_COLUMNS = ["Items", "Documents", "Tokens", "Tokens an item", "Items with gold", "Mentions", "Distinct concepts"]
_NOTE = (
    "Tokens are parted by white space; an item’s are given as the mean ± the standard deviation. Documents are the "
    "sources that the items were cut from. Names of one concept, and the members of a cluster, count as one concept."
)


def sections(result: CorpusStatistics) -> list[Section]:
    whole = result.whole
    sets = Table("corpus", "The corpus", ["Set", *_COLUMNS], [_row(part) for part in [*result.sets, whole]], _NOTE)
    blocks: list[Sentence | Table | Chart] = [_lead(whole), _chart(result), sets]
    if result.group_count > 1:
        shown = f"The {len(result.groups)} largest of {result.group_count:,} groups."
        note, rows = shown * (len(result.groups) < result.group_count), [_row(part) for part in result.groups]
        blocks.append(Table("groups", "The corpus by group", ["Group", *_COLUMNS], rows, note, folded=True))
    if labels := result.mentions_by_label:
        rows = [[label, _share(count, whole.mentions, with_label(label))] for label, count in labels.items()]
        blocks.append(Table("labels", "Gold mentions by label", ["Label", "Mentions"], rows, folded=True))
    return [Section("Corpus", blocks)]


def _lead(whole: Part) -> Sentence:
    gold = with_gold(whole.tag)
    parts: list[str | Figure] = [
        "The corpus has ",
        Figure(counted(whole.items, "item"), whole.items, opens=whole.tag),
        " with ",
        Figure(counted(whole.mentions, "gold mention"), whole.mentions, opens=gold),
        " of ",
        Figure(counted(whole.distinct_concepts, "distinct concept"), whole.distinct_concepts, opens=gold),
        ".",
    ]
    return Sentence(parts, "lead")


def _chart(result: CorpusStatistics) -> Chart:
    items, counts = result.whole.items, result.items_by_concepts
    names = ["No concept", *(counted(n, "concept") for n in range(1, MANY_CONCEPTS)), f"{MANY_CONCEPTS} or more"]
    shown = range(max((n + 1 for n, count in enumerate(counts) if count), default=0))
    points = [
        Figure(percent(counts[n] / items), counts[n] / items, detail=counted(counts[n], "item"), opens=with_concepts(n))
        for n in shown
    ]
    caption = "The items, by how many gold concepts they have"
    return Chart("concepts", caption, "bars", names[: len(shown)], [Series("Share of the items", points)])


def _row(part: Part) -> list[str | Figure]:
    length = UNDEFINED if part.mean_tokens is None else f"{part.mean_tokens:,.1f}"
    spread = "" if part.tokens_deviation is None else f"± {part.tokens_deviation:,.1f}"
    gold = with_gold(part.tag)
    return [
        part.name,
        *(Figure(f"{n:,}", n, opens=part.tag) for n in (part.items, part.source_documents, part.tokens)),
        Figure(length, part.mean_tokens, detail=spread, opens=part.tag),
        _share(part.items_with_gold, part.items, gold),
        *(Figure(f"{n:,}", n, opens=gold) for n in (part.mentions, part.distinct_concepts)),
    ]


def _share(count: int, out_of: int, tag: str) -> Figure:
    return Figure(f"{count:,}", count, detail=percent(count / out_of if out_of else None), opens=tag)


ANALYSIS = Analysis("Corpus", CorpusStatistics, measure, sections, reads=())
