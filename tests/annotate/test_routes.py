"""Every route, asked for by every kind of person, with a secret planted in another annotator's answer."""

from types import SimpleNamespace

import pytest
from django.db import connection, transaction
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.urls import URLResolver, get_resolver, reverse

from annotate.actions.cleaning import edit_phrase
from annotate.actions.jobs import start_comparing
from annotate.models import Role, Study, VocabularyMove
from annotate.models.analyses import tag_key
from tests.annotate import scenes

SECRET = "zebrafever"
MANAGERS = {"coordinator", "admin", "blind coordinator"}
MANAGERS_WHO_SEE = MANAGERS - {"blind coordinator"}
SEERS = MANAGERS_WHO_SEE | {"adjudicator"}
STAFF = MANAGERS | {"adjudicator"}
ACCOUNTS = STAFF | {"annotator", "outsider"}
EVERYONE = ACCOUNTS | {"stranger", "guest", "other guest"}

# For each route: its methods, and who is let in.
ROUTES = {
    "home": ("GET", EVERYONE),
    "health": ("GET", EVERYONE),
    "first_admin": ("GET POST", set()),
    "account_login": ("GET", EVERYONE),
    "account_logout": ("GET", EVERYONE),
    "account_inactive": ("GET", EVERYONE),
    "account_change_password": ("GET POST", ACCOUNTS),
    "create_study": ("GET POST", MANAGERS | {"outsider"}),
    "join": ("GET POST", EVERYONE),
    "resume": ("GET", EVERYONE),
    "survey": ("GET", {"guest"}),
    "submit": ("POST", {"guest"}),
    "thanks": ("GET", {"guest"}),
    "save_answer": ("PUT GET", {"guest"}),
    "study": ("GET", STAFF | {"annotator"}),
    "settings": ("GET POST", MANAGERS),
    "texts": ("GET POST", MANAGERS),
    "preview": ("GET POST", MANAGERS),
    "vocabulary": ("GET", STAFF),
    "concept": ("GET", STAFF),
    "waiting_items": ("GET", {"guest"}),
    "search_concepts": ("GET", {"guest"}),
    "add_vocabulary": ("GET POST", MANAGERS),
    "download_vocabulary": ("POST", MANAGERS),
    "reuse_vocabulary": ("POST", MANAGERS),
    "move_vocabulary": ("GET POST", MANAGERS_WHO_SEE),
    "licence": ("POST", MANAGERS),
    "subset": ("GET POST", MANAGERS),
    "additions": ("GET POST", MANAGERS),
    "add_synonym": ("POST", MANAGERS),
    "clusters": ("GET POST", MANAGERS),
    "remove_addition": ("POST", MANAGERS),
    "overlay_table": ("GET", MANAGERS),
    "pubmed": ("GET POST", MANAGERS),
    "exports": ("GET POST", MANAGERS_WHO_SEE),
    "download_export": ("GET", MANAGERS_WHO_SEE),
    "adjust_annotator": ("POST", MANAGERS),
    "rounds": ("GET POST", MANAGERS),
    "allow_feedback": ("POST", MANAGERS),
    "practice": ("POST", MANAGERS),
    "progress": ("GET", MANAGERS_WHO_SEE),
    "resolve_note": ("POST", MANAGERS_WHO_SEE),
    # No round's feedback is open here.
    "feedback": ("GET", set()),
    "people": ("GET POST", MANAGERS),
    "annotator": ("GET", MANAGERS_WHO_SEE),
    "exclude": ("POST", MANAGERS),
    "include": ("POST", MANAGERS),
    "dismiss": ("POST", MANAGERS),
    "revoke": ("POST", MANAGERS),
    "round": ("POST", MANAGERS),
    "cleaning": ("GET", SEERS),
    "review_change": ("POST", SEERS),
    "revisit_correction": ("POST", SEERS),
    "cleaned_items": ("GET", SEERS),
    "edit_phrase": ("POST", SEERS),
    "cleaning_rules": ("GET POST", MANAGERS),
    "consensus": ("GET", SEERS),
    "rule": ("GET POST", MANAGERS),
    "compare_rules": ("POST", MANAGERS),
    "rule_items": ("GET", MANAGERS_WHO_SEE),
    "decide": ("POST", SEERS),
    "undo": ("POST", SEERS),
    "adjudication": ("GET", SEERS),
    "adjudicate": ("GET", SEERS),
    "add_mention": ("POST", SEERS),
    "discuss": ("POST", SEERS),
    "seat": ("POST", SEERS),
    "concept_choices": ("GET", STAFF),
    "consistency": ("GET POST", SEERS),
    "decisions": ("GET", SEERS),
    "alike": ("GET POST", SEERS),
    "history": ("GET", MANAGERS),
    "release": ("GET", MANAGERS_WHO_SEE),
    "released_item": ("GET", MANAGERS_WHO_SEE),
    "compare": ("GET POST", MANAGERS_WHO_SEE),
    "releases": ("GET POST", MANAGERS),
    "download_release": ("GET", MANAGERS_WHO_SEE),
    "runs": ("GET", MANAGERS),
    "start_run": ("POST", MANAGERS),
    "run": ("GET", MANAGERS),
    "set_up_run": ("GET POST", MANAGERS),
    "adjust_run": ("GET POST", MANAGERS),
    "metamap_input": ("GET", MANAGERS),
    "try_run": ("POST", MANAGERS),
    "run_item": ("GET", MANAGERS),
    "download_run": ("GET", MANAGERS),
    "train": ("GET POST", MANAGERS),
    "model": ("GET POST", MANAGERS),
    "run_model": ("GET POST", MANAGERS),
    "download_model": ("GET", MANAGERS),
    "results": ("GET POST", MANAGERS_WHO_SEE),
    "analysis": ("GET POST", MANAGERS_WHO_SEE),
    "resort": ("GET POST", MANAGERS_WHO_SEE),
    "analysis_items": ("GET", MANAGERS_WHO_SEE),
    "download_block": ("GET", MANAGERS_WHO_SEE),
    "approve_proposals": ("POST", MANAGERS_WHO_SEE),
    "withdraw_block": ("POST", MANAGERS_WHO_SEE),
    "freeze_settings": ("POST", MANAGERS_WHO_SEE),
    "report": ("GET POST", MANAGERS_WHO_SEE),
    "report_page": ("GET", MANAGERS_WHO_SEE),
    "download_bundle": ("GET", MANAGERS_WHO_SEE),
    "activity": ("GET", STAFF),
    "cancel": ("POST", MANAGERS),
}
# The ids that name a row by itself, and so could be swapped for another study's.
GLOBAL_IDS = {"member_id", "upload_id", "invitation_id", "job_id", "stored_id", "export_id", "answer_id"}
GLOBAL_IDS |= {"group_id", "correction_id", "decision_id"}


def all_routes(patterns=None, inherited=()):
    for entry in patterns or get_resolver().url_patterns:
        parameters = (*inherited, *entry.pattern.regex.groupindex)
        if isinstance(entry, URLResolver):
            yield from all_routes(entry.url_patterns, parameters)
        else:
            yield entry.name, parameters


@pytest.fixture
def site(coordinator, guest):
    other = scenes.submit(scenes.join(coordinator), f"the {SECRET}", SECRET)
    scenes.submit(scenes.join(coordinator), "gout", "gout")
    scenes.decide(coordinator, SECRET, "accept")
    scenes.add_vocabulary(coordinator)
    scenes.type_answer(guest, 1, "gout")
    Study.objects.update(completes=True)
    edit = edit_phrase(
        by=coordinator, item=coordinator.study.items[1], phrase=SECRET, wording=[SECRET, "flu"], everywhere=False
    )
    scenes.freeze(coordinator)
    start_comparing(by=coordinator)
    run = scenes.recognize(coordinator)
    scenes.train(coordinator, texts=scenes.upload(coordinator, "Older women, young men, clinical trials"))
    scenes.add_vocabulary(coordinator, "id,name\nX:1,Gout\n")
    blind = scenes.join(coordinator, user=scenes.account("bea"))
    people = {
        "coordinator": coordinator,
        "blind coordinator": scenes.join(coordinator, Role.COORDINATOR, blind.user),
        "adjudicator": scenes.join(coordinator, Role.ADJUDICATOR, scenes.account("adi")),
        "annotator": scenes.join(coordinator, user=scenes.account("ann")),
        "guest": guest,
        "other guest": scenes.join(coordinator),
        "outsider": scenes.new_study(scenes.account("otto")),
        "admin": scenes.new_study(scenes.account("ada", is_admin=True)),
    }
    invitation = scenes.invite(coordinator)
    usual = {
        "study_id": coordinator.study_id,
        "member_id": other.pk,
        "upload_id": scenes.upload(coordinator, "Gout").pk,
        "invitation_id": invitation.pk,
        "job_id": run.job_id,
        "token": invitation.token,
        "position": 1,
        "number": 1,
        "stored_id": VocabularyMove.objects.get().stored_id,
        "export_id": scenes.export(coordinator, "typed").pk,
        "answer_id": other.answers.first().pk,
        "group_id": coordinator.study.change_groups.get().pk,
        "correction_id": edit.pk,
        "decision_id": coordinator.decisions.get().pk,
        "kind": "name",
        "place": 0,
        "content": "answers",
        "extension": "csv",
        "analysis": "corpus",
    }
    special = {
        name: {"member_id": guest.pk}
        for name in ("survey", "submit", "thanks", "save_answer", "waiting_items", "search_concepts", "feedback")
    }
    special |= {"analysis_items": {"analysis": "scores"}}
    special |= {"resume": {"token": guest.token}, "dismiss": {"member_id": people["adjudicator"].pk}}

    def url(route, **changed):
        values = usual | special.get(route, {}) | changed
        return reverse(
            route,
            kwargs={name: values[name] for name in dict(all_routes())[route]},
            query={"id": "X:1", "name": "corpus", "tag": tag_key("scored")},
        )

    return SimpleNamespace(people=people, url=url)


def ask(site, person, method, url):
    """Whether the person was let in, what they saw, and whether anything was written. Nothing is kept."""
    with transaction.atomic():
        client = Client() if person == "stranger" else scenes.browser_of(site.people[person])
        with CaptureQueriesContext(connection) as queries:
            response = client.generic(method, url)
            text = scenes.text_of(response)
        transaction.set_rollback(True)
    assert response.status_code in {200, 302, 400, 403, 404}, (person, method, url)
    sent_to_sign_in = response.get("Location", "").startswith(reverse("account_login"))
    wrote = any(query["sql"].startswith(("INSERT", "UPDATE", "DELETE")) for query in queries)
    return SimpleNamespace(
        let_in=response.status_code not in {403, 404} and not sent_to_sign_in, text=text, wrote=wrote
    )


def test_every_route_is_in_the_table():
    assert sorted(name for name, _ in all_routes()) == sorted(ROUTES)


def test_a_route_lets_in_only_its_own_people_and_leaks_to_nobody(site):
    # One test, because setting the site up takes longer than asking for a route.
    for route, (methods, allowed) in ROUTES.items():
        for method in methods.split():
            replies = {person: ask(site, person, method, site.url(route)) for person in EVERYONE}
            assert {person for person, reply in replies.items() if reply.let_in} == allowed, (method, route)
            assert {person for person, reply in replies.items() if reply.wrote} <= allowed, (method, route)
            assert {person for person, reply in replies.items() if SECRET in reply.text} <= SEERS, (method, route)


def test_the_planted_secret_is_there_to_be_leaked(site):
    routes = """annotator cleaning consensus adjudicate decisions alike release released_item download_release
    download_export analysis_items""".split()
    assert [route for route in routes if SECRET not in ask(site, "coordinator", "GET", site.url(route)).text] == []


def test_a_coordinator_cannot_reach_another_studys_rows_through_their_own(site):
    routes = [name for name, parameters in all_routes() if "study_id" in parameters and GLOBAL_IDS & {*parameters}]
    own = site.people["outsider"].study_id
    reached = {
        route: any(ask(site, "outsider", m, site.url(route, study_id=own)).let_in for m in ROUTES[route][0].split())
        for route in routes
    }
    assert len(reached) >= 7
    assert reached == dict.fromkeys(routes, False)


def test_no_write_is_taken_from_another_site(site):
    for route, (methods, allowed) in ROUTES.items():
        for method in set(methods.split()) - {"GET"}:
            person = site.people["guest" if allowed == {"guest"} else "coordinator"]
            response = scenes.browser_of(person, enforce_csrf_checks=True).generic(method, site.url(route))
            assert response.status_code == 403, route


def test_a_number_too_large_for_the_database_is_no_such_page(site):
    for route, parameters in all_routes():
        for name in set(parameters) - {"token", "content", "extension", "kind", "place"}:
            person = "guest" if ROUTES[route][1] == {"guest"} else "admin"
            for digits in (18, 30):
                url = site.url(route, **{name: 777777}).replace("/777777/", f"/{'9' * digits}/")
                assert not ask(site, person, ROUTES[route][0].split()[0], url).let_in
