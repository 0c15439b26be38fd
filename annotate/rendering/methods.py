"""The methods of a paper, written from a study's design. A sentence appears only where the records support it."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from annotate.rendering.blocks import Figure, Section, Sentence, Table
from annotate.rendering.figures import counted, day
from annotate.rendering.words import VERDICT_NAMES, rule_name
from evaluation.cleaning.rules import RULES
from evaluation.consensus import RELIABILITY
from evaluation.design import Annotation, Design, RoundDesign, RunDesign, TextSource, VocabularyFacts
from evaluation.splits import DEV, TEST, TRAIN, standard_split
from vocabulary.adjustments import Adjustments

_PARTS = {"title": "titles", "abstract": "abstracts", "sentences": "sentences"}
_RECOGNIZERS = {
    "dictionary": "Goldsmith’s dictionary recognizer, which takes the longest name at each place",
    "mapper": "Goldsmith’s mapper, which follows MetaMap’s method and is not NLM’s program",
    "priority": "Goldsmith’s Priority Model",
    "metamap": "NLM’s MetaMap",
}
_MOST_LISTED = 8
_NUMBERS = dict(enumerate("One Two Three Four Five Six Seven Eight Nine Ten".split(), 1))


def methods_section(design: Design) -> Section:
    annotation = design.annotation
    gold = [_annotators(annotation, design.task), _rounds(annotation), _gold(design)] if annotation else []
    paragraphs = [_texts(design), *gold, _vocabulary_and_runs(design)]
    blocks: list[Sentence | Table] = [Sentence([text]) for one in paragraphs if (text := " ".join(map(_opened, one)))]
    rows: list[list[str | Figure]] = [
        [query.terms or "A list of PMIDs", query.date, *(Figure(f"{n:,}", n) for n in (query.hits, query.taken))]
        for source in design.sources
        for query in source.queries
    ]
    searches = [Table("searches", "The PubMed searches", ["Query", "Date", "Hits", "Taken"], rows)] if rows else []
    return Section("Methods", [*blocks, *searches])


def _opened(sentence: str) -> str:
    """A paper does not begin a sentence with digits."""
    first, _, rest = sentence.partition(" ")
    if not first[0].isdigit():
        return sentence
    return f"{_NUMBERS.get(int(first.replace(',', '')), f'In all, {first}')} {rest}"


def _listed(things: Iterable[str]) -> str:
    every = list(things)
    if len(every) > _MOST_LISTED:
        every[_MOST_LISTED - 1 :] = [f"{len(every) - _MOST_LISTED + 1:,} others"]
    return _in_full(every)


def _in_full(every: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(every[:-1]), *every[-1:]]))


def _named(noun: str, names: Sequence[str]) -> str:
    return f"the {noun}{'s' * (len(names) > 1)} {_in_full(names)}" if names else ""


def _types(patterns: Sequence[str], names: Mapping[str, str]) -> str:
    def named(codes: Iterable[str]) -> str:
        return _named("type", [f"“{names[c]}” ({c})" if names.get(c, c) != c else f"“{c}”" for c in codes])

    taken = named(pattern for pattern in patterns if not pattern.startswith("-"))
    dropped = named(pattern[1:] for pattern in patterns if pattern.startswith("-"))
    return f"{taken or 'everything'} except {dropped}" if dropped else taken


def _with_counts(counts: Mapping[str, int], nameless: str = "") -> str:
    return _listed(f"{name or nameless} ({count:,})" for name, count in counts.items())


def _were(number: int, noun: str) -> str:
    return f"{counted(number, noun)} {'was' if number == 1 else 'were'}"


def _texts(design: Design) -> Iterator[str]:
    if design.is_demo:
        yield "This is a demonstration: the texts and the vocabulary that came with it are invented."
    yield f"The corpus has {counted(design.items, 'text')}."
    if any(design.genres):
        yield f"By genre they are {_with_counts(design.genres, 'unstated')}."
    if any(design.splits):
        yield f"They are split into {_with_counts(design.splits, 'unassigned')}."
    for source in design.sources:
        yield from _source(source, "They were" if source.items == design.items > 1 else _were(source.items, "text"))
    if design.unanswered_items:
        lacking = "an included annotator’s answer" if design.annotation else "gold"
        yield f"{_were(design.unanswered_items, 'further text')} left out for lack of {lacking}."
    if not design.annotation:
        yield f"The gold was imported on {day(design.frozen_on)}. How it was made is not recorded."


def _source(source: TextSource, subject: str) -> Iterator[str]:
    part, each = _PARTS.get(source.part), " within each group" * source.within_groups
    if source.queries:
        dates = _listed(sorted({query.date for query in source.queries}))
        yield f"{subject} taken from {part + ' of ' if part else ''}PubMed records on {dates} (see the table)."
    elif part or source.sample or source.split:
        yield f"{subject} imported from a file{f', taking its {part}' if part else ''}."
    if source.sample:
        yield f"A random sample of up to {source.sample:,} was drawn{each} (seed {source.seed})."
    if source.split:
        shares = ":".join(f"{100 * share / sum(source.split):.3g}" for share in source.split)
        yield f"They were assigned to train, dev and test at random{each}, {shares} (seed {source.seed})."


def _annotators(annotation: Annotation, task: str) -> Iterator[str]:
    total, simulated = annotation.annotators, annotation.simulated
    who = counted(total, "simulated annotator" if simulated == total else "annotator")
    who += f", {simulated:,} of them simulated," * (0 < simulated < total)
    yield f"{who} {'marked mentions of concepts' if task == 'span' else 'listed the concepts'} in the texts."
    if task == "span" and annotation.labels:
        attributes = f", and the attributes {_listed(annotation.attributes)}" * bool(annotation.attributes)
        yield f"The scheme has the label{'s' * (len(annotation.labels) > 1)} {_listed(annotation.labels)}{attributes}."
    if linking := annotation.linking_annotators:
        yield f"{'All' if linking == total > 1 else counted(linking, 'annotator')} linked mentions to concept ids."
    for question, answers in annotation.backgrounds.items():
        if answers and not simulated:
            rest = {"another answer or none": left} if (left := total - sum(answers.values())) else {}
            yield f"To the question “{question}” they gave {_with_counts(answers | rest)}."
    if annotation.practised:
        yield f"{counted(annotation.practised, 'annotator')} answered practice items, whose answers do not vote."
    if annotation.excluded:
        noun = "further annotator"
        reasons = _listed(f"“{reason.rstrip('.')}”" for reason in annotation.exclusion_reasons)
        yield f"{_were(annotation.excluded, noun)} excluded{f' ({reasons})' if reasons else ''}, and did not vote."


def _assignment(one: RoundDesign) -> str:
    if one.answers and one.imported_answers == one.answers:
        return "the answers were imported from files"
    plan = "each text was offered to every annotator"
    if one.overlap:
        plan = f"each text was assigned to {counted(one.overlap, 'annotator')}"
        plan += f", and {one.doubled}% of them to a second" * bool(one.doubled)
    plan += ", in random order" * one.shuffled
    return plan + f"; {_were(one.imported_answers, 'answer')} imported from files" * bool(one.imported_answers)


def _rounds(annotation: Annotation) -> Iterator[str]:
    rounds = annotation.rounds
    if len(rounds) == 1:
        yield f"There was one round, in which {_assignment(rounds[0])}."
    elif rounds:
        yield f"There were {len(rounds):,} rounds, and an annotator’s latest answer to a text is the one that votes."
        yield from (f"In round {r.number} ({counted(r.answers, 'voting answer')}), {_assignment(r)}." for r in rounds)
    fewest, most = min(annotation.voters, default=0), max(annotation.voters, default=0)
    if fewest == most:
        yield f"Each text has {counted(most, 'answer')}."
    else:
        mean = sum(voters * items for voters, items in annotation.voters.items()) / sum(annotation.voters.values())
        alone = f"; the gold of {counted(annotation.voters[1], 'text')} rests on one" if fewest == 1 else ""
        yield f"A text has from {fewest:,} to {most:,} answers (mean {mean:.1f}){alone}."
    if versions := annotation.guidelines:
        named = f"version{'s' * (len(versions) > 1)} {_listed(map(str, versions))}"
        here = "The answers that were not imported" if any(r.imported_answers for r in rounds) else "The answers"
        yield f"{here} were given under {named} of the written guidelines."
    if informed := annotation.informed_answers:
        late = "given after the annotator could see the text’s gold"
        yield f"{_were(informed, 'answer')} {late}, and left out of the headline agreement."
    elif not any(one.imported_answers for one in rounds):
        yield "Goldsmith showed no annotator the others’ answers to a text, or its gold, before they answered it."


def _gold(design: Design) -> Iterator[str]:
    cleaning, adjudication = design.cleaning, design.adjudication
    if cleaning.lines:
        rules = "; ".join(RULES[name].title.lower() if name in RULES else name for name in cleaning.rules)
        yield f"Cleaning changed {cleaning.changed:,} of the {counted(cleaning.lines, 'typed line')}."
        yield f"Its rules were: {rules}." if rules else "No cleaning rule was switched on."
    if cleaning.undecided:
        yield f"On {counted(cleaning.undecided, 'line')}, a doubtful proposal was left unsettled, and was not applied."
    if cleaning.corrected:
        confirmed = "all" if cleaning.confirmed == cleaning.corrected else f"{cleaning.confirmed:,}"
        second = f", and a second person confirmed {confirmed} of these" * bool(cleaning.confirmed)
        yield f"A person reviewed or edited {counted(cleaning.corrected, 'line')}{second}."
    unit = "mention" if design.task == "span" else "concept"
    if design.rule == RELIABILITY:
        yield "The consensus weighed each annotator’s votes by their reliability, which was estimated from the answers."
    else:
        tie = " One vote of two did not pass by itself." * (design.rule == "half" and _had_two_voters(design))
        yield f"A {unit} entered the consensus if {rule_name(design.rule)} who answered the text gave it.{tie}"
    if adjudication.disputes:
        yield f"The annotators differed on {counted(adjudication.disputes, unit)}."
    if verdicts := adjudication.verdicts:
        deeds = _listed(f"{count:,} {VERDICT_NAMES.get(name, name).lower()}" for name, count in verdicts.items())
        who = (
            "The demo’s script or its visitors" if design.is_demo else counted(adjudication.adjudicators, "adjudicator")
        )
        yield f"{who} decided on {counted(sum(verdicts.values()), unit)} ({deeds})."
    if adjudication.disputes:
        left = _were(adjudication.open_disputes, "dispute") if adjudication.open_disputes else "No dispute was"
        yield f"{left} left open."
    yield f"The gold was frozen as release {design.release} on {day(design.frozen_on)}."


def _had_two_voters(design: Design) -> bool:
    return design.annotation is not None and 2 in design.annotation.voters


def _vocabulary(facts: VocabularyFacts, type_names: Mapping[str, str]) -> str:
    subset, words = facts.subset, [f"“{facts.name}” ({counted(facts.concepts, 'concept')})"]
    branches = f"what lies under {_in_full(subset.branches)}" * bool(subset.branches)
    limits = [_types(subset.types, type_names), _named("source", subset.sources), branches]
    if subset:
        words.append("restricted to " + " and to ".join(filter(None, limits)))
    additions = {"added name": facts.added_names, "concept cluster": facts.clusters}
    if added := _listed(counted(number, noun) for noun, number in additions.items() if number):
        words.append(f"with {added}")
    return ", ".join(words)


def _vocabulary_and_runs(design: Design) -> Iterator[str]:
    used = design.vocabulary
    yield f"The vocabulary was {_vocabulary(used, design.type_names)}." if used else "The gold uses no vocabulary."
    if design.runs and design.later_clusters:
        later = counted(design.later_clusters, "concept cluster")
        yield f"Every run is also scored with {later} approved after the release: any member matches its cluster."
    for run in design.runs:
        yield from _run(run, design)
    if design.runs and design.released_after_test:
        yield f"Release {design.release} was made after test results were first shown, which may have shaped it."
    if design.runs and design.hides_test:
        yield "The settings have not been frozen, so no run is scored on the test split."


def _run(run: RunDesign, design: Design) -> Iterator[str]:
    if run.is_imported:
        yield f"Run {run.number} is the imported output of “{run.recognizer}”, whose settings are not recorded."
    else:
        recognizer = _RECOGNIZERS.get(run.recognizer, f"the recognizer “{run.recognizer}”")
        settings = [run.model, *(f"{title.lower()} {'on' if on else 'off'}" for title, on in run.switches.items())]
        given = "; ".join(filter(None, settings))
        yield f"Run {run.number} used {recognizer}{f' ({given})' if given else ''}."
    if run.vocabulary:
        yield f"Its vocabulary was {_vocabulary(run.vocabulary, design.type_names)}."
    if filters := _filters(run.adjustments, design.type_names):
        yield f"Its output was filtered by {filters}."
    has_splits = not {TRAIN, DEV, TEST}.isdisjoint(map(standard_split, design.splits))
    for genre, adjustments in (run.frozen or {}).items():
        texts = f"the {'held-out ' * has_splits}texts" + f" of the genre “{genre}”" * bool(genre)
        yield f"For {texts}, its frozen settings were {_filters(adjustments, design.type_names) or 'no filter'}."
    if run.frozen and has_splits:
        yield "They were chosen among settings that were tuned on the train split alone."
    elif run.frozen:
        yield "They were tuned on all the texts, with none held out, so their scores are optimistic."
    if run.post_hoc:
        yield f"Its test results are post hoc: {run.post_hoc} after test results were first shown."
    elif run.frozen is not None:
        yield "Its settings were frozen before Goldsmith showed any score on the test split."
    if run.failed_items:
        yield f"It failed on {counted(run.failed_items, 'text')}, and is not scored there."


def _filters(adjustments: Adjustments, type_names: Mapping[str, str]) -> str:
    blocks = {"concept": len(adjustments.blocked), "phrase–concept pair": len(adjustments.blocked_pairs)}
    filters = [
        f"a score threshold of {adjustments.threshold:g}" * bool(adjustments.threshold),
        f"a restriction to {_types(adjustments.types, type_names)}" * bool(adjustments.types),
        *(counted(number, f"blocked {noun}") for noun, number in blocks.items() if number),
    ]
    return _listed(filter(None, filters))
