"""Commands that read a corpus and write one."""

from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from tempfile import TemporaryFile

import click

from corpus.documents import Document
from corpus.errors import InputError
from evaluation.alternatives import Comparer
from evaluation.consensus import Rule, count_votes, is_held_back, rule_named, with_consensus
from evaluation.consensus.reliability.fits import Fit
from goldsmith.commands import inputs, outputs
from goldsmith.commands.cleaning import Cleaning, cleaning_options
from goldsmith.commands.rules import Spool, print_findings
from goldsmith.commands.vocabulary_options import vocabulary_options
from vocabulary.lookup import Vocabulary


@click.command()
@inputs.input_argument
@outputs.corpus_options
@click.option(
    "--rule",
    default="half",
    show_default=True,
    metavar="half|majority|all|K|reliability",
    help="The votes needed, or `reliability` to learn how far to trust each annotator.",
)
@vocabulary_options()
@cleaning_options
@inputs.label_option
@click.option(
    "--compare", is_flag=True, help="Also show what other rules, and leaving out each annotator, would change."
)
@click.option("--json", "as_json", is_flag=True, help="Print the reliability and the comparison as JSON.")
def consensus(
    path: Path,
    out: Path,
    to: str | None,
    rule: str,
    vocabulary: Vocabulary | None,
    cleaning: Cleaning,
    label: str | None,
    compare: bool,
    as_json: bool,
) -> None:
    """Keep the mentions that enough annotators gave."""
    chosen = rule_named(rule)
    learns = compare or isinstance(chosen, Fit)
    if as_json and not learns:
        raise InputError("--json has nothing to print without --rule reliability or --compare.")
    typed = inputs.read_input(path, label, is_id=vocabulary.with_id if vocabulary else None)
    documents = cleaning.of(typed, vocabulary)
    if not learns:
        outputs.write_corpus(_agreed(documents, chosen, vocabulary, path), out, to)
        return

    from evaluation.consensus.reliability.learning import learn

    with TemporaryFile() as file:
        spool = Spool(file)
        fit = learn(spool.keeping(documents), vocabulary)
        chosen = rule_named(rule, fit)
        outputs.write_corpus(_agreed(spool.replay("Voting"), chosen, vocabulary, path), out, to)
        comparer = Comparer(chosen, fit, spool.most_voters, vocabulary)
        for position, document in enumerate(spool.replay("Comparing") if compare else (), 1):
            if document.annotations:
                comparer.add(position, document)
    print_findings(fit, comparer.result() if compare else None, as_json=as_json)


def _agreed(documents: Iterable[Document], rule: Rule, vocabulary: Vocabulary | None, path: Path) -> Iterator[Document]:
    voters: Counter[int] = Counter()
    held_back = 0
    for document in documents:
        voters[len(document.annotations)] += 1
        candidates = count_votes(document, rule, vocabulary)
        held_back += sum(is_held_back(candidate, rule, len(document.annotations)) for candidate in candidates)
        yield with_consensus(document, candidates)
    if not any(voters):
        raise InputError(f"{path.name}: it holds no answers, so there is no consensus to form.")
    if isinstance(rule, Fit):
        if max(voters) < 3:
            click.echo("Note: it takes three answers to an item to tell who is right. Only agreement passed.", err=True)
    elif short := sum(items for count, items in voters.items() if count and not rule.passes(count, count)):
        click.echo(f"Note: {short:,} item(s) have too few annotators for anything to pass this rule.", err=True)
    if held_back:
        click.echo(
            f"Note: {held_back:,} mention(s) with enough votes were left out, because those who gave them "
            "did not settle their words, label, concepts or attributes.",
            err=True,
        )
    if voters[1]:
        click.echo(f"Note: {voters[1]:,} item(s) had only one annotator.", err=True)
