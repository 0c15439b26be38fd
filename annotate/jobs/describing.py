"""Gathering a release's design. It reads only what the release froze, and records that never change."""

from collections import Counter

from django.db.models import Count
from django.utils.timezone import localdate
from msgspec.structs import replace

from annotate.jobs.attempts import Attempt
from annotate.models import Decision, Derived, Member, Release, Revision, Run, StudyVocabulary
from annotate.models.batches import in_batches
from annotate.models.material import Choice
from annotate.models.rounds import PRACTICE_ROUND
from evaluation.cleaning.changes import Step, is_typed
from evaluation.design import (
    Adjudication,
    Annotation,
    Cleaning,
    Design,
    Query,
    RoundDesign,
    RunDesign,
    TextSource,
    VocabularyFacts,
    most_first,
)
from evaluation.material import RunFacts, Setting
from evaluation.splits import TEST, standard_split

_IDS_IN_A_QUERY = 5000


class _Tally:
    def __init__(self, release: Release) -> None:
        self.cleaning, self.adjudication = Cleaning(release.summary.cleaning_rules), Adjudication()
        self.imports: Counter[int] = Counter()
        self.genres: Counter[str] = Counter()
        self.splits: Counter[str] = Counter()
        self.voters: Counter[int] = Counter()
        self.verdicts: Counter[str] = Counter()
        # By round. An imported answer has no guidelines.
        self.answers: Counter[int] = Counter()
        self.imported: Counter[int] = Counter()
        self.guidelines: set[int] = set()
        self.informed = 0
        self.linkers: set[str] = set()
        self.adjudicators: set[int] = set()

    def add_item(self, derived: Derived) -> None:
        self.voters[len(derived.typed)] += 1
        for annotator, answer in derived.typed.items():
            self.cleaning.lines += sum(map(is_typed, answer))
            if any(mention.concepts for mention in answer):
                self.linkers.add(annotator)
        self.cleaning.changed += len(derived.changes)
        for change in derived.changes + derived.held:
            self.cleaning.undecided += any(map(_is_undecided, change.steps))
            if held := [step.correction for step in change.steps if step.correction and not step.correction.waiting]:
                self.cleaning.corrected += 1
                self.cleaning.confirmed += all(correction.confirmed_by for correction in held)
        for outcome in derived.outcomes:
            self.adjudication.disputes += outcome.dispute is not None
            self.adjudication.open_disputes += outcome.dispute is not None and outcome.is_open
            if outcome.ruling:
                self.verdicts[outcome.ruling.verdict.value] += 1

    def add_records(self, batch: list[Derived]) -> None:
        revisions = [pk for derived in batch for pk in derived.revisions]
        decisions = [outcome.ruling.id for derived in batch for outcome in derived.outcomes if outcome.ruling]
        for start in range(0, len(revisions), _IDS_IN_A_QUERY):
            read = Revision.objects.filter(pk__in=revisions[start : start + _IDS_IN_A_QUERY])
            kinds = read.values_list("answer__round__number", "guideline", "informed").annotate(Count("pk"))
            for number, guideline, informed, count in kinds:
                self.answers[number] += count
                self.imported[number] += count * (not guideline)
                self.informed += count * informed
                self.guidelines.add(guideline)
        for start in range(0, len(decisions), _IDS_IN_A_QUERY):
            made = Decision.objects.filter(pk__in=decisions[start : start + _IDS_IN_A_QUERY])
            self.adjudicators.update(made.values_list("made_by", flat=True).distinct())


def _is_undecided(step: Step) -> bool:
    return bool(step.doubt) and (step.correction is None or step.correction.waiting)


def design_of(attempt: Attempt, choice: Choice, setting: Setting) -> Design:
    release, tally = choice.release, _Tally(choice.release)
    summary, study = release.summary, release.study
    attempt.expect(summary.items, "items described")
    fields = ("item__imported_in", "item__genre", "item__split", "derived", "position")
    for rows in in_batches(release.rows.values_list(*fields, named=True), 200):
        for imported_in, genre, split, derived, _ in rows:
            tally.imports[imported_in] += 1
            tally.genres[genre] += 1
            tally.splits[split] += 1
            tally.add_item(derived)
        tally.add_records([row.derived for row in rows])
        attempt.advance(len(rows))
    tally.adjudication.adjudicators, tally.adjudication.verdicts = len(tally.adjudicators), most_first(tally.verdicts)
    has_test = TEST in map(standard_split, tally.splits)
    return Design(
        study=study.name,
        is_demo=study.is_demo,
        task=study.task,
        release=release.number or 0,
        frozen_on=localdate(release.finished_at),
        checksum=summary.checksum,
        items=summary.items,
        unanswered_items=summary.unanswered_items,
        genres=most_first(tally.genres),
        splits=most_first(tally.splits),
        sources=_sources(release, tally),
        annotation=None if summary.imported_from else _annotation(release, tally),
        cleaning=tally.cleaning,
        rule=summary.rule,
        adjudication=tally.adjudication,
        vocabulary=_vocabulary(release.vocabulary),
        runs=[_run(run, facts, release) for run, facts in zip(choice.runs, setting.runs, strict=True)],
        hides_test=has_test and setting.hides_test,
        released_after_test=has_test and study.frozen_settings.filter(created_at__lt=release.finished_at).exists(),
        later_clusters=_later_clusters(release, setting),
        type_names=_type_names(choice, setting),
    )


def _later_clusters(release: Release, setting: Setting) -> int:
    """Clusters never chain, so a concept that is in one of the release's joins no other."""
    taken = release.vocabulary.opened.clusters if release.vocabulary else {}
    return sum(len(set(cluster).difference(taken)) > 1 for cluster in setting.clusters)


def _type_names(choice: Choice, setting: Setting) -> dict[str, str]:
    filters = [one for run in setting.runs for one in (run.adjustments, *(run.frozen or {}).values())]
    patterns = [one.types for one in filters] + [used.subset.types for used in choice.vocabularies]
    codes = sorted({pattern.removeprefix("-") for types in patterns for pattern in types})
    headers = [used.opened.header for used in choice.vocabularies]
    return {code: name for code in codes for header in headers if (name := header.types.get(code))}


def _sources(release: Release, tally: _Tally) -> list[TextSource]:
    return [
        TextSource(
            tally.imports[one.pk],
            [Query(found.query, found.date, found.hits, len(found.pmids)) for found in one.searches],
            *(one.reading.part.value, one.reading.sample, one.reading.split, one.reading.within_groups),
            one.reading.seed,
        )
        for one in release.study.imports.order_by("pk")
        if one.pk in tally.imports
    ]


def _annotation(release: Release, tally: _Tally) -> Annotation:
    study, summary = release.study, release.summary
    included = [member for member in study.members.all() if member.pseudonym in summary.annotators]
    before = {"submitted__saved_at__lte": release.finished_at}
    # One whose answers were all replaced in later rounds took place too.
    held = [
        one
        for one in study.rounds.exclude(number=PRACTICE_ROUND).order_by("number")
        if tally.answers[one.number] or one.answers.filter(**before).exists()
    ]
    practice = study.rounds.filter(number=PRACTICE_ROUND).first()
    practised = practice.answers.filter(annotator__in=included, **before) if practice else None
    return Annotation(
        annotators=len(summary.annotators),
        simulated=sum(map(_is_simulated, included)) if study.is_demo else 0,
        backgrounds={question: most_first(Counter(told.values())) for question, told in summary.backgrounds.items()},
        practised=practised.values("annotator").distinct().count() if practised is not None else 0,
        excluded=len(summary.exclusions),
        exclusion_reasons=list(dict.fromkeys(summary.exclusions.values())),
        rounds=[
            RoundDesign(r.number, r.overlap, r.doubled, r.shuffled, tally.answers[r.number], tally.imported[r.number])
            for r in held
        ],
        guidelines=sorted(tally.guidelines - {0}),
        labels=summary.labels,
        attributes=[attribute.name for attribute in summary.attributes],
        voters=dict(sorted(tally.voters.items())),
        informed_answers=tally.informed,
        linking_annotators=len(tally.linkers),
    )


def _is_simulated(member: Member) -> bool:
    """People can join the demo too."""
    return any(answer.endswith("(simulated)") for answer in member.background.values())


def _vocabulary(used: StudyVocabulary | None) -> VocabularyFacts | None:
    if used is None:
        return None
    stored, overlay = used.stored, used.overlay
    added = sum(bool(name) for concept in overlay.concepts for name in concept.names)
    return VocabularyFacts(stored.name, stored.origins, stored.concepts, used.subset, added, len(overlay.clusters))


def _run(run: Run, facts: RunFacts, release: Release) -> RunDesign:
    own, usual = (used and replace(used, clusters=0) for used in map(_vocabulary, (run.vocabulary, release.vocabulary)))
    return RunDesign(
        number=run.number or 0,
        recognizer=run.recognizer,
        is_imported=run.options is None,
        switches=run.switches,
        adjustments=run.adjustments,
        model=run.model_name,
        vocabulary=None if own == usual else own,
        failed_items=run.rows.exclude(failure="").filter(position__in=release.rows.values("position")).count(),
        frozen=facts.frozen,
        post_hoc=facts.post_hoc,
    )
