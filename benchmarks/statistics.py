"""Cleaning, consensus and agreement: how right on real and simulated answers, and how fast."""

import json
import os
import subprocess
import time
from pathlib import Path
from random import Random

from benchmarks.tools import DATA, Figures, cpu_timed, goldsmith, read_all, titles
from corpus.documents import Document, Mention
from corpus.formats.writing import write_documents
from evaluation.consensus import consensus_of, rule_named
from evaluation.consensus.reliability.dawid_skene import dawid_skene
from evaluation.consensus.reliability.learning import learn
from tests.crowds import TEAMS, answered, exact_f1, word_f1

_ROUNDS = 20
# Its own test for convergence stops early, so both are given the same number of rounds.
_CROWD_KIT = f"""
import json, sys, time, pandas
from crowdkit.aggregation import DawidSkene
ratings = pandas.DataFrame(json.load(sys.stdin), columns=["task", "worker", "label"])
start = time.process_time()
model = DawidSkene(n_iter={_ROUNDS}, tol=-1e9).fit(ratings)
print(json.dumps([time.process_time() - start, model.probas_.sort_index().sort_index(axis=1).values.tolist()]))
"""


def measure(folder: Path) -> Figures:
    # The commands come first, because a child's peak memory is never less than this process's.
    yield from _at_size(folder, "lists")
    yield from _at_size(folder, "spans")
    yield from _on_the_crowd(folder)
    yield from _on_simulated_teams()
    yield from _against_crowd_kit()


def _on_the_crowd(folder: Path) -> Figures:
    crowd, gold = DATA / "multi-annotator/pico-crowd.jsonl.gz", folder / "gold.jsonl"
    references = sorted(read_all(DATA / "multi-annotator/pico-reference.jsonl"), key=lambda document: document.id)
    for rule in ("half", "2", "reliability"):
        seconds, finished = cpu_timed("consensus", crowd, "--rule", rule, "--out", gold)
        found = read_all(gold)
        scores = (f"{100 * word_f1(found, part):.1f}" for part in (references, references[::2], references[1::2]))
        figure = f"{'; '.join(scores)} in {seconds:.1f} CPU s, {finished.megabytes:.0f} MB"
        yield f"PICO word F1, {rule}: all; the half chosen on; the other", figure


def _on_simulated_teams() -> Figures:
    golds = read_all(DATA / "ncbi-disease/dev.pubtator.txt")
    for listing in (False, True):
        for name, team in TEAMS.items():
            answers = list(answered(golds, team, listing=listing))
            scores = (
                exact_f1([consensus_of(document, rule, None) for document in answers], golds, listing=listing)
                for rule in (rule_named("half"), learn(answers, None))
            )
            work = f"Exact F1, half; reliability: {'lists' if listing else 'spans'}, {name}"
            yield work, "; ".join(f"{100 * score:.1f}" for score in scores)


def _against_crowd_kit() -> Figures:
    random = Random(4)
    skills = [random.uniform(0.2, 0.9) for _ in range(300)]
    ratings = [
        (item, annotator, item % 4 if random.random() < skills[annotator] else random.randrange(4))
        for item in range(100_000)
        for annotator in random.sample(range(300), 6)
    ]
    start = time.process_time()
    estimate = dawid_skene(ratings, rounds=_ROUNDS, tolerance=0)
    ours = time.process_time() - start
    yield f"Dawid-Skene: 600,000 ratings, {_ROUNDS} rounds", f"{ours:.2f} CPU s"
    if python := os.environ.get("CROWD_KIT_PYTHON"):
        reply = subprocess.check_output([python, "-c", _CROWD_KIT], input=json.dumps(ratings), text=True)
        theirs, probabilities = json.loads(reply)
        difference = abs(estimate.probabilities[:, [*map(estimate.categories.index, range(4))]] - probabilities).max()
        yield "The same in crowd-kit", f"{theirs:.2f} CPU s, {theirs / ours:.1f} times; differs by {difference:.0e}"


def _at_size(folder: Path, task: str) -> Figures:
    vocab = folder / "medic.vocab"
    goldsmith("vocab", "build", DATA / "vocabularies/medic-2012.tsv.gz", "--out", vocab)
    consensus = ("consensus", "--out", folder / "gold.jsonl")
    commands = {
        "consensus": consensus,
        "consensus by reliability": (*consensus, "--rule", "reliability"),
        "agree": ("agree",),
    }
    random = Random(2)
    files = [folder / f"{count}.jsonl" for count in (10_000, 100_000)]
    for path in files:
        texts = enumerate(titles(int(path.stem)))
        write_documents((simulated_answers(str(number), text, task, random) for number, text in texts), path)
    for name, command in commands.items():
        (small, _), (large, finished) = (cpu_timed(*command, path, "--vocab", vocab) for path in files)
        figure = f"{large:.1f} CPU s, {finished.megabytes:.0f} MB; {large / small:.1f} times 10,000"
        yield f"{name}: 100,000 titles, 6 annotators, {task}", figure
    seconds, _ = cpu_timed(*consensus, files[0], "--compare", "--vocab", vocab)
    yield f"consensus --compare: 10,000 titles, 6 annotators, {task}", f"{seconds:.1f} CPU s"


def simulated_answers(key: str, text: str, task: str, random: Random) -> Document:
    """Each annotator gives three of five phrases. In a mark, one time in five, they take the next word too."""
    starts = [0, *(place + 1 for place, character in enumerate(text) if character == " ")]
    phrases = [(first, first + random.randint(1, 2)) for first in range(0, 10, 2)]

    def given(first: int, after: int) -> Mention:
        start, end = starts[first], starts[after + (task == "spans" and random.random() < 0.2)] - 1
        return Mention(text[start:end], ((start, end),) if task == "spans" else ())

    return Document(
        key, text, {}, {name: [given(*phrase) for phrase in random.sample(phrases, 3)] for name in "abcdef"}
    )
