"""The demo's two studies, made by the same actions and jobs as any other."""

import csv
from pathlib import Path
from random import Random

from django.core.files.base import ContentFile
from django.db import transaction

from annotate.actions import jobs, members, studies
from annotate.actions.answers import Save, save_answer, submit_survey
from annotate.actions.decisions import add_mention
from annotate.demo.annotators import ANNOTATORS
from annotate.jobs.attempts import Attempt
from annotate.jobs.dispatcher import dispatch
from annotate.jobs.runner import HANDLERS
from annotate.models import Invitation, Job, Member, Role, Study, User
from corpus.documents import Mention
from corpus.formats.reading import Reading

_FOLDER = Path(__file__).parent


@transaction.atomic
def add_demo() -> None:
    if Study.objects.filter(is_demo=True).exists():
        return
    script = User.objects.create_user("demo@goldsmith.invalid", "The demo script")
    with (_FOLDER / "titles.tsv").open(encoding="utf-8") as file:
        titles = list(csv.DictReader(file, delimiter="\t"))
    _start_study(script, "Demo: a survey to answer", titles[::4])
    me, invitation = _start_study(script, "Demo: a finished study", titles)
    _simulate_answers(me, invitation, [title["concepts"] for title in titles])
    studies.set_round_closed(by=me, closed=True)
    vocabulary = ContentFile((_FOLDER / "vocabulary.tsv").read_bytes(), "The invented vocabulary.tsv")
    jobs.start_compiling(by=me, uploads=[jobs.store_upload(by=me, file=vocabulary)])
    _finish_jobs(me)
    add_mention(by=me, position=1, mention=Mention("acute treatment"))
    me.study.refresh_from_db()
    jobs.start_run(by=me, draft=jobs.draft_run(study=me.study, recognizer="dictionary"))
    _finish_jobs(me)
    jobs.start_release(by=me)
    _finish_jobs(me)


def _start_study(script: User, name: str, titles: list[dict[str, str]]) -> tuple[Member, Invitation]:
    consent = "This is a demo. What you type is kept on this server, and is used for nothing."
    settings = studies.Settings(name, studies.DEFAULT_INSTRUCTIONS, consent, studies.DEFAULT_QUESTIONS)
    me = studies.create_study(by=script, settings=settings)
    Study.objects.filter(pk=me.study_id).update(is_demo=True)
    table = "".join(["group\ttext\n", *(f"{title['group']}\t{title['text']}\n" for title in titles)])
    upload = jobs.store_upload(by=me, file=ContentFile(table.encode(), "invented-titles.tsv"))
    jobs.start_import(by=me, upload=upload, reading=Reading())
    _finish_jobs(me)
    return me, members.create_invitations(by=me, role=Role.ANNOTATOR, for_guests=True, single_use=False)[0]


def _simulate_answers(me: Member, invitation: Invitation, concepts: list[str]) -> None:
    random = Random(2003)
    for simulated in ANNOTATORS:
        background = {"Clinical background": f"{simulated.background} (simulated)"}
        guest = members.join_study(invitation=invitation, user=None, background=background)
        for item, listed in zip(me.study.items, concepts, strict=True):
            save = Save(simulated.answer(item.text, listed, random), active_ms=random.randint(12_000, 45_000))
            save_answer(annotator=guest, item=item, save=save)
        submit_survey(annotator=guest)
        if simulated.rephrases_the_title:
            members.exclude_annotator(by=me, member=guest, reason="Rephrased each title instead of listing concepts.")


def _finish_jobs(me: Member) -> None:
    """Do the worker's part here, so that the demo is whole before the first page is served."""
    while me.study.jobs.filter(state__in=Job.ACTIVE).exists():
        dispatch(publish=lambda job_id: None)
        for job in me.study.jobs.filter(state=Job.State.QUEUED).order_by("pk"):
            if attempt := Attempt.claim(job.pk):
                HANDLERS[job.kind](attempt)
    me.study.refresh_from_db()
