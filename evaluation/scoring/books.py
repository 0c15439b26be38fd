"""One run's counts, gathered item by item."""

from array import array
from collections.abc import Sequence

from msgspec.structs import astuple

from corpus.documents import Mention
from evaluation.material import RunFacts, StudyItem, Tags
from evaluation.scores import LEVELS, Scorer, Tally, pooled, score_item, tally_of
from evaluation.scoring.ledger import FOUND, FOUND_MATCHED, GOLD, GOLD_MATCHED, Ledger, Roster, Sample, tag_all
from evaluation.scoring.results import Exposure, RunScores, ScoredItem
from evaluation.scoring.semantic_types import ByType
from vocabulary.lookup import Vocabulary

CHARTED_ITEMS = 100
_CLUSTERED_LEVELS = ("concept", "exact", "partial")
_RECALLED_LEVELS = ("mention", *_CLUSTERED_LEVELS)


def run_tag(run: int, what: str) -> str:
    return f"run-{run}-{what}"


def item_tag(position: int) -> str:
    return f"item-{position}"


class Book:
    def __init__(self, run: RunFacts, vocabulary: Vocabulary | None, type_level: str) -> None:
        self.run, self.vocabulary = run, vocabulary
        self.scorer = Scorer(vocabulary)
        self.by_type = ByType(vocabulary, type_level) if vocabulary and vocabulary.header.types else None
        unclustered = vocabulary.with_clusters(()) if vocabulary and vocabulary.clusters else None
        self._unclustered = unclustered and Scorer(unclustered, _CLUSTERED_LEVELS)
        self._unseen = Ledger()
        self.rows = {kind: array("I") for kind in ("answered", "failed", "later", "text", "id")}

    def add(self, row: int, item: StudyItem, answers: Sequence[Mention] | None) -> None:
        output = item.outputs.get(self.run.number)
        # The run gave no answer to these, so they are no misses.
        if output is None or output.failure:
            self.rows["failed" if output else "later"].append(row)
            return
        self.rows["answered"].append(row)
        score = self.scorer.add(item.gold, output.mentions, answers, row)
        if self._unclustered:
            self._unclustered.add(item.gold, output.mentions, answers, row)
        if self.by_type:
            self.by_type.add(row, item.gold, output.mentions, score)
        if output.trained_on in ("text", "id"):
            self.rows[output.trained_on].append(row)
        if self.run.learned_mentions:
            seen = set(output.seen_gold)
            unseen = [mention for place, mention in enumerate(item.gold) if place not in seen]
            for level, tally in score_item(
                unseen, output.mentions, None, self.vocabulary, _RECALLED_LEVELS
            ).tallies.items():
                self._unseen.add(level, row, *astuple(Tally(tally.gold, tally.gold_matched)))

    def close(self, roster: Roster, sample: Sample, levels: Sequence[str], tags: Tags) -> RunScores:
        everything = roster.sample()
        for kind in ("failed", "later"):
            everything.only(roster.mask(self.rows[kind])).tag(tags, run_tag(self.run.number, kind))
        self._tag_counts(sample, tags)
        return RunScores(
            self.run.number,
            self.run.name,
            self.scorer.scores(sample),
            self._unclustered.scores(sample) if self._unclustered else {},
            len(self.rows["failed"]),
            len(self.rows["later"]),
            self._exposure(roster, sample, levels, tags),
            self.run.post_hoc,
            self._first_items(sample, tags),
            self.run.is_frozen_otherwise,
        )

    def _tag_counts(self, sample: Sample, tags: Tags) -> None:
        for level in (level for level in LEVELS if not self.scorer.why_undefined(level)):
            positions, _, values = self.scorer.counts(level, sample)
            holding = {
                "matched": values[:, GOLD_MATCHED] > 0,
                "missed": values[:, GOLD_MATCHED] < values[:, GOLD],
                "spurious": values[:, FOUND_MATCHED] < values[:, FOUND],
            }
            for what, holds in holding.items():
                tag_all(tags, run_tag(self.run.number, f"{level}-{what}"), positions[holds])
        exact, partial = (self.scorer.counts(level, sample) for level in ("exact", "partial"))
        is_partly = partial.values[:, GOLD_MATCHED] > exact.values[:, GOLD_MATCHED]
        tag_all(tags, run_tag(self.run.number, "partly"), exact.positions[is_partly])

    def _first_items(self, sample: Sample, tags: Tags) -> list[ScoredItem]:
        def tallies(level: str) -> dict[int, Tally]:
            positions, _, values = (column[:CHARTED_ITEMS].tolist() for column in self.scorer.counts(level, sample))
            return dict(zip(positions, map(tally_of, values), strict=True))

        exact, partial = tallies("exact"), tallies("partial")
        positions = sample.positions[sample.chosen][:CHARTED_ITEMS].tolist()
        for position in positions:
            tags.add(item_tag(position), position)
        return [ScoredItem(at, exact.get(at, Tally()), partial.get(at, Tally())) for at in positions]

    def _exposure(self, roster: Roster, sample: Sample, levels: Sequence[str], tags: Tags) -> Exposure | None:
        by_text, by_id = (sample.only(roster.mask(self.rows[kind])) for kind in ("text", "id"))
        if not (by_text.size or by_id.size or self.run.learned_mentions):
            return None
        others = sample.only(~(by_text.chosen | by_id.chosen))
        for what, part in (("same-text", by_text), ("same-id", by_id), ("untrained", others)):
            part.tag(tags, run_tag(self.run.number, what))
        unseen = {}
        for level in (level for level in levels if not self.scorer.why_undefined(level)):
            counts = self._unseen.counts(level, sample)
            tag_all(tags, run_tag(self.run.number, f"{level}-unseen"), counts.positions)
            if self.run.learned_mentions:
                unseen[level] = pooled(counts)
        return Exposure(
            by_text.size,
            by_id.size,
            {level: self.scorer.score(level, others) for level in levels} if 0 < others.size < sample.size else {},
            {level: score.intervals["recall"] for level, score in unseen.items() if not score.undefined},
            {level: score.counts for level, score in unseen.items()},
        )
