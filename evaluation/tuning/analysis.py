"""Tune every run for each genre, and score the chosen settings on the items that tuning never saw."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence

from msgspec.structs import replace

from evaluation.agreement import fields_given
from evaluation.material import Material, RunFacts, StudyItem, Tags
from evaluation.scores import LEVELS, Scorer
from evaluation.scoring.analysis import GoldFields, differences
from evaluation.scoring.ledger import Roster
from evaluation.splits import DEV, TEST, TRAIN, is_hidden, on_equal_terms, split_of
from evaluation.tuning.results import HeldOut, TunedGenre, TunedRun, Tuning
from evaluation.tuning.tuner import Ladder, Sweep, unadjusted
from vocabulary.adjustments import Adjuster, Adjustments

MOST_GENRES = 12


def measure(material: Material, tags: Tags) -> Tuning:
    material = on_equal_terms(material)
    census, runs = _Census(material), material.setting.runs
    largest = sorted(census.genres, key=lambda genre: (-census.genres[genre], genre))[:MOST_GENRES]
    genre_tags = {genre: f"genre-{place}" for place, genre in enumerate(sorted(largest))}
    tuned = _tune(material, census, genre_tags, tags)
    held_out = {
        (genre, split): _HeldOutScorer(material, {genre: tuned[genre]}, census.levels)
        for genre in tuned
        for split in (DEV, TEST)
    }
    together = {
        split: _HeldOutScorer(material, tuned, census.levels)
        for split in (DEV, TEST)
        if len(census.genres_in[split] & tuned.keys()) > 1
    }
    for genre, item in _answered(material) if census.has_splits else ():
        if scorer := held_out.get((genre, split := split_of(item))):
            scorer.add(genre, item)
            if split in together:
                together[split].add(genre, item)
    genres = [
        TunedGenre(
            genre,
            len(tags.positions[tag]),
            tag,
            tuned[genre],
            [
                s.close(split, f"{tag}-{split}", tags)
                for split in (DEV, TEST)
                if (s := held_out[genre, split]).has_items
            ],
            {run.name: count for run in runs if (count := census.trained_on(genre, run))},
        )
        for genre, tag in genre_tags.items()
    ]
    all_genres = [scorer.close(split, f"all-genres-{split}", tags) for split, scorer in together.items()]
    left_out = len(census.genres) - len(largest)
    return Tuning(census.has_splits, census.hidden, census.levels, genres, left_out, all_genres, census.first_hidden)


def genre_of(item: StudyItem) -> str:
    return str(item.meta.get("genre") or "")


def _is_answered(item: StudyItem, runs: Sequence[RunFacts]) -> bool:
    return bool(runs) and all(run.number in item.outputs and not item.outputs[run.number].failure for run in runs)


def _answered(material: Material) -> Iterator[tuple[str, StudyItem]]:
    return ((genre_of(item), item) for item in material.items() if _is_answered(item, material.setting.runs))


class _Census:
    """What must be known before tuning begins."""

    def __init__(self, material: Material) -> None:
        self.has_splits, self.hidden, self.first_hidden = False, 0, 0
        self.genres_in: defaultdict[str, set[str]] = defaultdict(set)
        self.genres: Counter[str] = Counter()
        self._fields: defaultdict[int, set[str]] = defaultdict(set)
        self._trained: Counter[tuple[str, int, bool]] = Counter()
        gold = GoldFields()
        for item in material.items():
            self.has_splits |= (split := split_of(item)) in (TRAIN, DEV, TEST)
            if is_hidden(item, material.setting):
                self.hidden += 1
                self.first_hidden = self.first_hidden or item.position
            gold.add(item)
            if _is_answered(item, material.setting.runs):
                self.genres[genre := genre_of(item)] += 1
                self.genres_in[split].add(genre)
                for number, output in item.outputs.items():
                    self._trained[genre, number, split == TRAIN] += bool(output.trained_on)
                    if not self._fields[number] >= {"spans", "concepts"}:
                        self._fields[number] |= fields_given(unadjusted(output))
        self.levels = gold.leading_levels(material.setting.task)

    def level_for(self, run: RunFacts) -> str:
        return next((level for level in self.levels if LEVELS[level] in self._fields[run.number]), "exact")

    def trained_on(self, genre: str, run: RunFacts) -> int:
        """How many of the tuning items the run's model had seen."""
        return self._trained[genre, run.number, True] + (
            0 if self.has_splits else self._trained[genre, run.number, False]
        )


def _tune(material: Material, census: _Census, genre_tags: dict[str, str], tags: Tags) -> dict[str, list[TunedRun]]:
    setting = material.setting

    def tuning_items() -> Iterator[tuple[str, StudyItem]]:
        for genre, item in _answered(material):
            if genre in genre_tags and (not census.has_splits or split_of(item) == TRAIN):
                yield genre, item

    sweeps = defaultdict[str, list[Sweep]](
        lambda: [Sweep(run, material.run_vocabularies[run.number], census.level_for(run)) for run in setting.runs]
    )
    for genre, item in tuning_items():
        tags.add(genre_tags[genre], item.position)
        for sweep in sweeps[genre]:
            sweep.add(item)
    ladders = {
        genre: [Ladder(sweep, setting.blocks.get(genre, Adjustments())) for sweep in swept]
        for genre, swept in sweeps.items()
    }
    for genre, item in tuning_items():
        for ladder in ladders[genre]:
            ladder.add(item)

    def tuned(genre: str, place: int, run: RunFacts) -> TunedRun:
        if genre in ladders:
            result = ladders[genre][place].close(tags, f"{genre_tags[genre]}-run-{run.number}")
        else:
            result = TunedRun(run.number, run.name, census.level_for(run), run.adjustments)
        chosen = result.chosen if run.frozen is None else run.frozen.get(genre, run.adjustments)
        return replace(result, chosen=chosen, is_frozen=run.frozen is not None, post_hoc=run.post_hoc)

    return {genre: [tuned(genre, place, run) for place, run in enumerate(setting.runs)] for genre in genre_tags}


class _HeldOutScorer:
    def __init__(self, material: Material, by_genre: Mapping[str, Sequence[TunedRun]], levels: Sequence[str]) -> None:
        vocabularies, runs = material.run_vocabularies, next(iter(by_genre.values()))
        self._runs, self._levels = runs, list(dict.fromkeys([*levels, *(run.level for run in runs)]))
        self._adjusters = {
            (genre, run.name): Adjuster(run.chosen, vocabularies[run.number])
            for genre, tuned in by_genre.items()
            for run in tuned
        }
        self._scorers = {run.name: Scorer(vocabularies[run.number], self._levels) for run in runs}
        self._roster, self._trained_on = Roster(), Counter[str]()
        self.has_items = False

    def add(self, genre: str, item: StudyItem) -> None:
        self.has_items, row = True, self._roster.add(item)
        for run in self._runs:
            output = item.outputs[run.number]
            passing = self._adjusters[genre, run.name].passing(unadjusted(output))
            self._scorers[run.name].add(item.gold, passing, None, row)
            self._trained_on[run.name] += bool(output.trained_on)

    def close(self, split: str, tag: str, tags: Tags) -> HeldOut:
        sample = self._roster.sample()
        sample.tag(tags, tag)
        runs = {name: scorer.scores(sample) for name, scorer in self._scorers.items()}
        compared = differences(self._scorers, self._levels, sample)
        return HeldOut(split, sample.size, runs, compared, dict(+self._trained_on), tag)
