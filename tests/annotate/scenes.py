"""Setting a study up through the same actions and jobs that the pages use."""

from itertools import count

from django.core.files.base import ContentFile
from django.test import Client

from annotate.actions import decisions, jobs, members, studies, training
from annotate.actions.answers import Save, save_answer, submit_survey
from annotate.actions.derivation import fresh_rows
from annotate.jobs.attempts import Attempt
from annotate.jobs.dispatcher import dispatch
from annotate.jobs.runner import perform
from annotate.models import Export, Job, Role, Study, User
from annotate.models.exports import ExportChoices
from annotate.rendering.analyses import ANALYSES
from corpus.formats.reading import AS_FOUND
from evaluation.adjudication import Verdict
from tests.builders import VOCABULARY
from vocabulary.subsets import Subset

TITLES = ["Aspirin for migraine", "Heart attack after breast cancer"]
PASSWORD = "correct horse battery"
_numbers = count(1)


def account(name, *, is_admin=False):
    return User.objects.create_user(f"{name}@example.org", name, PASSWORD, is_admin=is_admin)


def new_study(user, **settings):
    return studies.create_study(by=user, settings=studies.Settings("Pilot", "List.", **settings))


def work():
    """Do the dispatcher's and the worker's part until nothing is left."""
    for _ in range(100):
        published = []
        dispatch(published.append)
        if not Job.objects.filter(state__in=Job.ACTIVE).exists():
            return
        for job_id in published:
            if attempt := Attempt.claim(job_id):
                perform(attempt)
    raise AssertionError("The jobs never ended.")


def upload(by, content, name="texts.txt"):
    return jobs.store_upload(by=by, file=ContentFile(content.encode() if isinstance(content, str) else content, name))


def export(by, content, number=None, format="jsonl", **options):
    started = jobs.start_export(by=by, choices=ExportChoices(content, number, format, **options))
    work()
    return Export.objects.get(pk=started.pk)


def add_texts(by, content, name="texts.txt", reading=AS_FOUND, **options):
    started = jobs.start_import(by=by, upload=upload(by, content, name), reading=reading, **options)
    work()
    by.study.refresh_from_db()
    started.job.refresh_from_db()
    return started.job


def add_vocabulary(by, table=VOCABULARY, name="v.csv"):
    job = jobs.start_compiling(by=by, uploads=[upload(by, table, name)])
    work()
    by.study.refresh_from_db()
    job.refresh_from_db()
    return job


def invite(by, role=Role.ANNOTATOR, *, for_guests=True, single_use=False, **options):
    return members.create_invitations(by=by, role=role, for_guests=for_guests, single_use=single_use, **options)[0]


def join(by, role=Role.ANNOTATOR, user=None):
    invitation = invite(by, role, for_guests=user is None, single_use=True)
    return members.join_study(invitation=invitation, user=user, background={})


def type_answer(annotator, position, typed, **options):
    save = Save(typed, writer="page", sequence=next(_numbers), **options)
    return save_answer(annotator=annotator, item=annotator.study.items.get(position=position), save=save)


def submit(annotator, *answers):
    for position, typed in enumerate(answers, 1):
        type_answer(annotator, position, typed)
    submit_survey(annotator=annotator)
    work()
    return annotator


def decide(by, words, verdict, position=1, start=None, **more):
    [row] = fresh_rows(by.study_id, [position])
    token = row.docket.token(row.docket.place_named(words, start))
    decisions.decide(by=by, position=position, token=token, verdict=Verdict(verdict), **more)


def freeze(by):
    release = jobs.start_release(by=by)
    work()
    release.refresh_from_db()
    return release


def recognize(by, recognizer="dictionary"):
    run = jobs.start_run(by=by, draft=jobs.draft_run(study=Study.objects.get(pk=by.study_id), recognizer=recognizer))
    work()
    run.refresh_from_db()
    return run


def train(by, *types, **options):
    vocabulary = Study.objects.get(pk=by.study_id).vocabulary
    model = training.start_training(by=by, vocabulary=vocabulary, subset=Subset(types), **options)
    work()
    model.refresh_from_db()
    return model


def gold(member):
    """For each item that has a vote, the wording of its gold concepts."""
    rows = Study.objects.get(pk=member.study_id).fresh_consensus
    return [[mention.text for mention in row.derived.gold] for row in rows]


def browser_of(member, **options):
    client = Client(**options)
    if member.user:
        client.force_login(member.user)
    else:
        client.get(member.resume_path)
    return client


def text_of(response):
    return (b"".join(response.streaming_content) if response.streaming else response.content).decode(errors="replace")


def result(member, analysis):
    """The latest that was computed."""
    return ANALYSES[analysis].decode(member.study.results.filter(analysis=analysis).latest("pk").content)
