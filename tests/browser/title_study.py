"""Simulated answers to the NCBI Disease titles, and the figures that must follow from them.

Nothing here imports Goldsmith. Phrases are compared in the plainest way that suits these titles.
"""

import csv
import gzip
import re
from collections import Counter, defaultdict
from itertools import combinations
from statistics import mean

from scipy import stats


def words(phrase):
    """Lower case, with "-or" for "-our", without possessives, and without the "s" of a plural."""
    found = re.findall(r"[a-z0-9]+", re.sub(r"(?<=\w{3})our", "or", phrase.lower()).replace("'s", ""))
    return tuple(re.sub(r"(?<=\w\w[^siu])s$", "", re.sub("ies$", "y", word)) for word in found)


def read_titles(path):
    """Each title, with the corpus's own disease mentions in it."""
    titles = {}
    for line in path.read_text().splitlines():
        if "|t|" in line:
            pmid, _, title = line.split("|", 2)
            titles[pmid] = (title, [])
        elif len(cells := line.split("\t")) > 4 and int(cells[2]) <= len(titles[cells[0]][0]):
            titles[cells[0]][1].append(cells[3])
    return list(titles.values())


def simulate(titles):
    """For each of six annotators and each title, the concepts that they mean. No rule would change these."""
    answers = [[] for _ in range(6)]
    for number, (title, mentions) in enumerate(titles):
        diseases = [mention for mention in mentions if re.fullmatch(r"[\w -]+", mention) and " and " not in mention]
        longest = max(re.findall(r"[A-Za-z]+", title), key=len)
        for annotator, answer in enumerate(answers):
            # From two to six of them list the diseases, so that some fall short of half.
            listed = diseases if (annotator + number) % 6 < 2 + number % 5 else []
            if annotator < 3 and number % 4 == 0:
                listed = [f"{disease} carriers" for disease in diseases]
            answer.append([*listed, longest] if not listed or annotator == number % 6 else listed)
    return answers


class Medic:
    def __init__(self, path):
        self.names, self.preferred = defaultdict(set), {}
        with gzip.open(path, "rt") as file:
            for row in csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE):
                self.preferred[row["id"]] = words(row["name"])
                for name in filter(None, [row["name"], *row["synonyms"].split("|")]):
                    self.names[words(name)].add(row["id"])
                    if name.count(", ") == 1:
                        self.names[words(" ".join(reversed(name.split(", "))))].add(row["id"])

    def meaning(self, phrase, context):
        """A concept id, or else the phrase's words. `context` is the ids that are named beyond doubt."""
        ids = self.names.get(words(phrase), set())
        ids = ids if len(ids) == 1 else ids & context
        return min(ids) if len(ids) == 1 else words(phrase)

    def certain(self, phrases):
        return {min(ids) for phrase in phrases if len(ids := self.names.get(words(phrase), ())) == 1}

    def meanings(self, lists):
        context = self.certain(phrase for phrases in lists for phrase in phrases)
        return [{self.meaning(phrase, context) for phrase in phrases} for phrases in lists]


def gold_sizes(answers, medic):
    votes = (Counter(m for given in medic.meanings(lists) for m in given) for lists in zip(*answers, strict=True))
    return [sum(count >= 3 for count in counts.values()) for counts in votes]


def agreement(answers, medic):
    items = [medic.meanings(lists) for lists in zip(*answers, strict=True)]
    return mean(
        2 * sum(len(item[a] & item[b]) for item in items) / sum(len(item[a]) + len(item[b]) for item in items)
        for a, b in combinations(range(len(answers)), 2)
    )


def _matches(phrases, found, medic):
    """For each concept that people gave, the found concepts that match it exactly, and at least partly."""
    names = defaultdict(set)
    for mention in found:
        written = words(mention["text"])
        for concept in mention["concepts"]:
            names[concept] |= {
                medic.preferred[concept],
                *([written] if concept in medic.names.get(written, ()) else []),
            }
    exact, partial = defaultdict(set), defaultdict(set)
    for phrase in phrases:
        meaning, whole = medic.meaning(phrase, medic.certain(phrases)), words(phrase)
        runs = {whole[start:end] for start, end in combinations(range(len(whole) + 1), 2)}
        exact[meaning] |= {c for c in names if c == medic.meaning(phrase, set(names)) or whole in names[c]}
        partial[meaning] |= exact[meaning] | {concept for concept in names if names[concept] & runs}
    return {"exact": exact, "partial": partial}


def score_table(gold, run, answers, medic):
    """The rows of the results page, from each title's gold phrases, found mentions and annotators' lists."""
    fractions = defaultdict(list)
    for phrases, found, lists in zip(gold, run, zip(*answers, strict=True), strict=True):
        distinct = len({concept for mention in found for concept in mention["concepts"]})
        weak = _matches([*phrases, *(phrase for given in lists for phrase in given)], found, medic)
        for level, matches in _matches(phrases, found, medic).items():
            fractions[f"Recall, {level}"].append((sum(map(bool, matches.values())), len(matches)))
            fractions[f"Precision, {level}"].append((len(set().union(*matches.values())), distinct))
            fractions[f"Weak precision, {level}"].append((len(set().union(*weak[level].values())), distinct))
    table = {}
    for measure, pairs in fractions.items():
        ratios = [part / whole for part, whole in pairs if whole]
        low, high = stats.ttest_1samp(ratios, 0).confidence_interval()
        part, whole = map(sum, zip(*pairs, strict=True))
        interval = f"{100 * low:.1f}–{100 * min(high, 1):.1f}"
        table[measure] = [
            f"{mean(ratios):.1%}",
            interval,
            str(len(ratios)),
            f"{part / whole:.1%}",
            f"{part} of {whole}",
        ]
    return table
