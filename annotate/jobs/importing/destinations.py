"""What a file's annotations become. Each is written in hidden batches, and shown by the import's last transaction."""

import hashlib
from collections import Counter
from collections.abc import Iterator

from django.db.models import Exists, OuterRef, Subquery
from django.utils import timezone

from annotate.actions.jobs import report_on_latest
from annotate.actions.studies import lock_study, new_rules_version, next_number
from annotate.actions.vocabularies import adopt_clusters
from annotate.jobs.attempts import Attempt
from annotate.jobs.importing.matching import Arrival
from annotate.models import (
    Answer,
    Consensus,
    Derived,
    Import,
    Item,
    Member,
    Release,
    ReleaseItem,
    Revision,
    Run,
    RunItem,
    Study,
)
from annotate.models.batches import in_batches, insert_rows
from annotate.models.releases import ReleaseSummary
from annotate.rendering.figures import counted
from corpus.documents import FAILURE, Document, Mention
from corpus.files import Source
from corpus.formats import jsonl
from corpus.formats.checks import UNNAMED
from corpus.formats.metamap.model import ANNOTATOR
from corpus.formats.metamap.writing import UNREADABLE, is_unreadable
from corpus.traces import trace_in
from recognizers.interface import Outcome, failed
from vocabulary.clusters import clusters_in

_WRITTEN_TOGETHER = 200


class Destination:
    """Takes only the texts."""

    def __init__(self, attempt: Attempt, result: Import, source: Source) -> None:
        self.attempt, self.result, self.source, self.study = attempt, result, source, result.study
        self.counts: Counter[str] = Counter()

    def add(self, batch: list[Arrival]) -> None:
        if not self.counts["unread"] and any(any(arrival.document.annotations.values()) for arrival in batch):
            self.counts["unread"] = 1
            self.source.note("only its texts are imported, not its annotations.")

    def finish(self) -> None:
        """Do what needs every batch, and is too long for the last transaction."""

    def publish(self, new_items: int) -> str:
        """Call this in the last transaction. It says what was imported."""
        if not new_items:
            raise self.source.error("it holds no text that the study does not already have.")
        return counted(new_items, "item")


class _Annotations(Destination):
    def __init__(self, attempt: Attempt, result: Import, source: Source) -> None:
        super().__init__(attempt, result, source)
        self.names: set[str] = set()
        self._clusters: dict[tuple[str, ...], None] = {}

    def add(self, batch: list[Arrival]) -> None:
        annotated = [arrival for arrival in batch if self.is_annotated(arrival.document)]
        self._clusters |= dict.fromkeys(clusters_in(arrival.document for arrival in annotated))
        for start in range(0, len(annotated), _WRITTEN_TOGETHER):
            some = annotated[start : start + _WRITTEN_TOGETHER]
            items = self.study.all_items.filter(position__in=[arrival.position for arrival in some]).in_bulk()
            at = {item.position: item for item in items.values()}
            self.write([(at[arrival.position], dict(self._named(arrival))) for arrival in some])

    def is_annotated(self, document: Document) -> bool:
        return bool(document.annotations)

    def _named(self, arrival: Arrival) -> Iterator[tuple[str, list[Mention]]]:
        for name, mentions in arrival.document.annotations.items():
            self.names.add(name := (self.result.author or self.result.file_name[:100]) if name in UNNAMED else name)
            self.counts["mentions"] += len(mentions)
            yield name, mentions
        self.counts["items"] += 1

    def write(self, answers: list[tuple[Item, dict[str, list[Mention]]]]) -> None:
        raise NotImplementedError

    def only(self, answers: dict[str, list[Mention]]) -> list[Mention]:
        if len(self.names) > 1:
            raise self.source.error(f"a {self.result.becomes} needs one annotator's mentions. Choose whose to take.")
        return next(iter(answers.values()))

    def publish(self, new_items: int) -> str:
        if not self.names:
            raise self.source.error("it holds no annotations of texts that it or the study has.")
        lock_study(self.study.pk)
        if self._clusters:
            self.source.note(adopt_clusters(by=self.result.started_by, clusters=self._clusters))
        return f"{counted(self.counts['mentions'], 'mention')} in {counted(self.counts['items'], 'item')}"


class Answers(_Annotations):
    """A name that an earlier import used is the same annotator."""

    def _annotator(self, name: str) -> Member:
        return self.study.members.get_or_create(imported_as=name, defaults={"imported_in": self.result})[0]

    def write(self, answers: list[tuple[Item, dict[str, list[Mention]]]]) -> None:
        current = self.study.current_round
        with self.attempt.writing():
            members = {name: self._annotator(name) for name in {name for _, given in answers for name in given}}
        items = [item for item, _ in answers]
        earlier = Answer.objects.filter(round=current, item__in=items, annotator__in=members.values())
        before = {(a.item_id, a.annotator_id): a.submitted for a in earlier.select_related("submitted")}
        rows, revisions = [], []
        for item, given in answers:
            for name, mentions in given.items():
                if not (revision := before.get((item.pk, members[name].pk))):
                    holds = Answer.Holds.MENTIONS if mentions else Answer.Holds.NOTHING_HERE
                    rows.append(
                        Answer(
                            round=current,
                            item=item,
                            annotator=members[name],
                            holds=holds,
                            imported_in=self.result,
                            state=Answer.State.SUBMITTED,
                        )
                    )
                    typed = "\n".join(mention.text or "|".join(mention.concepts) for mention in mentions)
                    revisions.append(
                        Revision(answer=rows[-1], number=1, typed=typed, mentions=mentions, nothing_here=not mentions)
                    )
                elif revision.mentions != mentions:
                    raise self.source.error(
                        f"“{name}” already has another answer to item {item.key}. If this is someone else, "
                        "rename them in the file or, where it names nobody, give another author in the preview."
                    )
        self.counts["answers"] += len(rows)
        self.counts["repeated"] += sum(len(given) for _, given in answers) - len(rows)

        only_revision = Subquery(Revision.objects.filter(answer=OuterRef("pk")).values("pk"))
        # They wait as fresh and empty. The last transaction makes every item stale at once.
        waiting = [
            Consensus(item=i, study=self.study, position=i.position, fresh_for=self.study.rules_version) for i in items
        ]
        with self.attempt.writing():
            Answer.objects.bulk_create(rows)
            Revision.objects.bulk_create(revisions)
            Answer.objects.filter(pk__in=[row.pk for row in rows]).update(latest=only_revision, submitted=only_revision)
            Consensus.objects.bulk_create(waiting, ignore_conflicts=True)

    def publish(self, new_items: int) -> str:
        made = super().publish(new_items)
        if not self.counts["answers"]:
            raise self.source.error("the study already has all of its answers.")
        if self.counts["repeated"]:
            self.source.note(f"{self.counts['repeated']:,} answer(s) were already in the study, and were left out.")
        newcomers = list(self.study.members.filter(imported_in=self.result).order_by("imported_as"))
        for number, member in enumerate(newcomers, next_number(self.study.members, "annotator_number")):
            member.annotator_number = number
        Member.objects.bulk_update(newcomers, ["annotator_number"], 200)
        Study.objects.filter(pk=self.study.pk).update(**new_rules_version())
        return f"the answers of {counted(len(self.names), 'annotator')}, with {made},"


class Gold(_Annotations):
    def __init__(self, attempt: Attempt, result: Import, source: Source) -> None:
        super().__init__(attempt, result, source)
        with attempt.writing():
            self._release = Release.objects.get_or_create(
                study=self.study, job=attempt.job, started_by=result.started_by
            )[0]

    def write(self, answers: list[tuple[Item, dict[str, list[Mention]]]]) -> None:
        rows = [
            {
                "release_id": self._release.pk,
                "item_id": item.pk,
                "position": item.position,
                "derived": Derived(gold=self.only(given)),
            }
            for item, given in answers
        ]
        with self.attempt.writing():
            insert_rows(ReleaseItem, rows)

    def finish(self) -> None:
        self._checksum = hashlib.sha256()
        for rows in in_batches(self._release.rows.select_related("item")):
            self._checksum.update(b"".join(jsonl.write((row.gold_document() for row in rows), Counter())))

    def publish(self, new_items: int) -> str:
        made, release, study = super().publish(new_items), self._release, lock_study(self.study.pk)
        release.number, release.finished_at = next_number(study.releases), timezone.now()
        release.vocabulary = study.vocabulary
        release.summary = ReleaseSummary(
            items=self.counts["items"],
            unanswered_items=study.item_count - self.counts["items"],
            gold_mentions=self.counts["mentions"],
            checksum=self._checksum.hexdigest(),
            imported_from=self.result.file_name,
        )
        release.save()
        report_on_latest(by=self.result.started_by)
        return f"release {release.number}, with {made},"


class Output(_Annotations):
    def __init__(self, attempt: Attempt, result: Import, source: Source) -> None:
        super().__init__(attempt, result, source)
        with attempt.writing():
            self._run = Run.objects.get_or_create(study=self.study, job=attempt.job, started_by=result.started_by)[0]
        # Its subset filters an imported run as it does our own.
        self._run.vocabulary = self.study.vocabulary
        self._adjuster = self._run.make_adjuster()
        self._is_metamap = False

    def add(self, batch: list[Arrival]) -> None:
        self._documents = {arrival.position: arrival.document for arrival in batch}
        self._is_metamap |= any(ANNOTATOR in arrival.document.annotations for arrival in batch)
        super().add(batch)

    def is_annotated(self, document: Document) -> bool:
        return bool(document.annotations or document.meta.get(FAILURE))

    def write(self, answers: list[tuple[Item, dict[str, list[Mention]]]]) -> None:
        rows = []
        for item, given in answers:
            document = self._documents[item.position]
            outcome = (
                Outcome(self.only(given), "", trace_in(document)) if given else failed(str(document.meta[FAILURE]))
            )
            passing = self._adjuster.passing(outcome.mentions)
            self.counts.update(failed=not given, passing=len(passing))
            place = {"run_id": self._run.pk, "item_id": item.pk, "position": item.position}
            rows.append(place | RunItem.values_of(outcome, passing))
        with self.attempt.writing():
            insert_rows(RunItem, rows)

    def finish(self) -> None:
        """MetaMap was never given the items that its input file cannot hold."""
        lacking = self.study.items.filter(~Exists(self._run.rows.filter(position=OuterRef("position"))))
        values = RunItem.values_of(failed(UNREADABLE), []) | {"run_id": self._run.pk}
        for items in in_batches(lacking) if self._is_metamap else ():
            unread = [item for item in items if is_unreadable(item.text)]
            self.counts.update(failed=len(unread), unreadable=len(unread))
            with self.attempt.writing():
                insert_rows(RunItem, [values | {"item_id": item.pk, "position": item.position} for item in unread])

    def publish(self, new_items: int) -> str:
        made, run, study = super().publish(new_items), self._run, lock_study(self.study.pk)
        if lacking := study.item_count - self.counts["items"] - self.counts["unreadable"]:
            self.source.note(f"it lacks {lacking:,} of the study's items. They count as items where nothing was found.")
        run.number, run.finished_at = next_number(study.runs), timezone.now()
        run.recognizer = self.result.author or min(self.names)[:100]
        run.item_count, run.mention_count = study.item_count, self.counts["passing"]
        run.held_back_count, run.failed_count = self.counts["mentions"] - run.mention_count, self.counts["failed"]
        run.save()
        report_on_latest(by=self.result.started_by)
        return f"run {run.number}, with {made},"


DESTINATIONS: dict[str, type[Destination]] = {
    Import.Becomes.NOTHING: Destination,
    Import.Becomes.ANSWERS: Answers,
    Import.Becomes.RELEASE: Gold,
    Import.Becomes.RUN: Output,
}
