from collections import Counter

from annotate.rendering.analyses.analysis import Analysis
from annotate.rendering.blocks import Chart, Figure, Section, Sentence, Series, Table
from annotate.rendering.figures import UNDEFINED, counted, percent
from evaluation.failures.people import LONG_PHRASE_WORDS, Habit, People, measure

_MOST_COLUMNS = 12
_SPLITS_SHOWN = 10

_Block = Sentence | Table | Chart
_Row = list[str | Figure]


def sections(result: People) -> list[Section]:
    concepts = Section("Concepts", [_concepts(result)])
    if not result.answered_items:
        return [concepts]
    return [concepts, Section("Long phrases", _splits(result)), Section("General terms", _general_terms(result))]


def _figure(count: int, tag: str) -> Figure:
    return Figure(f"{count:,}", count, opens=tag if count else "")


def _concepts(result: People) -> Sentence:
    counts = result.concepts
    parts: _Row = ["Counting each once in an item, "]
    parts += ["the annotators gave ", _figure(counts.listed, "listed"), " concepts, and "] * bool(result.answered_items)
    parts += ["the gold has ", _figure(counts.gold, "gold"), " concepts" * (not result.answered_items), ". "]
    parts += ["Of those, ", _figure(counts.unique, "gold"), " are distinct"]
    if counts.in_vocabulary is not None:
        known, unknown = counts.in_vocabulary, counts.unique - counts.in_vocabulary
        parts += [
            ": ",
            _figure(known, "known True"),
            " in the vocabulary, and ",
            _figure(unknown, "known False"),
            " not",
        ]
    return Sentence([*parts, "."], "lead")


def _splits(result: People) -> list[_Block]:
    lead: _Row = ["Annotators took ", _figure(result.split_phrases, "split"), " of the "]
    lead += [_figure(result.long_phrases, "long"), " long phrases in more than one way."]
    rows: list[_Row] = [
        [
            split.phrase,
            Figure(str(split.position), split.position, opens=f"item {split.position}"),
            "; ".join(f"{words} ({count})" for words, count in split.ways),
        ]
        for split in result.splits
    ]
    note = (
        f"A long phrase is a stretch of {LONG_PHRASE_WORDS[0]} to {LONG_PHRASE_WORDS[-1]} words that overlapping "
        "concepts cover. In brackets is the number of annotators who gave each."
    )
    columns = ["Phrase", "Item", "Given as"]
    tables = [
        Table("splits", "Those taken in the most ways", columns, rows[:_SPLITS_SHOWN], note),
        Table("more-splits", "The next", columns, rows[_SPLITS_SHOWN:], folded=True),
    ]
    return [Sentence(lead, "lead"), *(table for table in tables if table.rows)]


def _included(habits: list[Habit], tag: str) -> Figure:
    occasions, included = sum(habit.occasions for habit in habits), sum(habit.included for habit in habits)
    share = included / occasions if occasions else None
    return Figure(percent(share), share, detail=f"{included:,} of {occasions:,}", opens=tag if occasions else "")


def _general_terms(result: People) -> list[_Block]:
    if not result.habits:
        return [Sentence(["No answered item has a general term, such as “treatment”."])]
    shares = {name: _included([*terms.values()], f"general\0{name}") for name, terms in result.habits.items()}
    rows = [_annotator(name, shares[name], [*terms.values()]) for name, terms in result.habits.items()]
    values = sorted(share.value or 0 for share in shares.values())
    lead = (
        f"Where a text has a general term, such as “treatment”, {counted(len(values), 'annotator')} included it, "
        f"alone or in a longer concept, between {percent(values[0])} and {percent(values[-1])} of the time."
    )
    few = len(shares) <= _MOST_COLUMNS
    chart = Chart(
        "general-chart", "General terms included", "bars", [*shares], [Series("Included", [*shares.values()])]
    )
    note = (
        "Always, never and sometimes count the terms that an annotator met at least twice. Consistency is the share "
        "of those meetings in which they did what they mostly did with that term."
    )
    columns = ["Annotator", "Included", "Always", "Never", "Sometimes", "Consistency"]
    by_annotator = Table("general-terms", "General terms, by annotator", columns, rows, note, folded=not few)
    return [Sentence([lead], "lead"), *[chart] * few, by_annotator, _by_term(result, [*shares] * few)]


def _annotator(name: str, included: Figure, habits: list[Habit]) -> _Row:
    repeated = [habit for habit in habits if habit.occasions > 1]
    always, never = sum(h.included == h.occasions for h in repeated), sum(not h.included for h in repeated)
    usual, met = sum(max(h.included, h.occasions - h.included) for h in repeated), sum(h.occasions for h in repeated)
    consistency = (
        Figure(percent(usual / met), usual / met, detail=f"{usual:,} of {met:,}", opens=included.opens)
        if met
        else Figure(UNDEFINED, detail="No term came twice.")
    )
    counts = (_figure(count, included.opens) for count in (always, never, len(repeated) - always - never))
    return [name, included, *counts, consistency]


def _by_term(result: People, annotators: list[str]) -> Table:
    met: Counter[str] = Counter()
    for terms in result.habits.values():
        met.update({term: habit.occasions for term, habit in terms.items()})
    rows: list[_Row] = []
    for term in sorted(met, key=lambda term: (-met[term], term)):
        habits = {name: terms[term] for name, terms in result.habits.items() if term in terms}
        each = (_included([habits[name]] if name in habits else [], f"term {term}") for name in annotators)
        rows.append([term, _included([*habits.values()], f"term {term}"), *each])
    return Table("terms", "How often each term was included", ["Term", "Everyone", *annotators], rows, folded=True)


ANALYSIS = Analysis("Annotators", People, measure, sections, reads=())
