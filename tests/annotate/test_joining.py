import logging
from datetime import timedelta

import pytest
from django.core import serializers
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from annotate.actions.accounts import first_admin_token
from annotate.actions.members import revoke_invitation
from annotate.actions.studies import DEFAULT_QUESTIONS
from annotate.models import Member, Role, User
from corpus.errors import InputError
from goldsmith.logs import WithoutPrivateLinks
from tests.annotate import scenes

ACCOUNT = {"name": "Ann", "email": "Ann@Example.org", "password": scenes.PASSWORD}


def test_the_first_admin_link_works_once(client):
    link = reverse("first_admin", args=[first_admin_token()])
    assert client.get(reverse("first_admin", args=["guess"])).status_code == 404
    assert "too short" in client.post(link, ACCOUNT | {"password": "short"}).text
    assert "New study" in client.post(link, ACCOUNT, follow=True).text
    assert Client().post(link, ACCOUNT | {"email": "eve@example.org"}).status_code == 404
    assert list(User.objects.values_list("email", "is_admin")) == [("ann@example.org", True)]


def test_signing_in_ignores_the_case_of_the_address_and_limits_guesses(client):
    scenes.account("ann")
    right = {"login": "ANN@example.org", "password": scenes.PASSWORD}
    assert Client().post(reverse("account_login"), right).status_code == 302
    for _ in range(6):
        client.post(reverse("account_login"), right | {"password": "wrong"})
    assert "Too many failed login attempts" in client.post(reverse("account_login"), right).text


def test_a_guest_must_consent_and_answer_the_required_questions(client):
    me = scenes.new_study(scenes.account("cora"), consent="We keep your answers.", questions=DEFAULT_QUESTIONS)
    link = scenes.invite(me).get_absolute_url()
    assert client.post(link, {"question-0": "Nurse"}).status_code == 200
    assert client.post(link, {"consent": "on"}).status_code == 200
    client.post(link, {"consent": "on", "question-0": "Nurse"}, REMOTE_ADDR="192.0.2.7")

    guest = Member.objects.get(user=None)
    assert (guest.background, guest.consented_to) == ({"Clinical background": "Nurse"}, "We keep your answers.")
    assert "192.0.2.7" not in serializers.serialize("json", [guest]) + str(dict(client.session))


def test_a_single_use_link_is_used_by_joining_and_not_by_looking(coordinator):
    link = scenes.invite(coordinator, single_use=True).get_absolute_url()
    assert [Client().get(link).status_code, Client().post(link).status_code] == [200, 302]
    assert "This link has been used." in Client().post(link).text
    assert Member.objects.filter(user=None).count() == 1


def test_an_expired_or_revoked_link_says_so(coordinator, client):
    expired, revoked = scenes.invite(coordinator, expires_at=timezone.now() - timedelta(1)), scenes.invite(coordinator)
    revoke_invitation(by=coordinator, invitation=revoked)
    assert "This link has expired." in client.post(expired.get_absolute_url()).text
    assert "This link has been revoked." in client.post(revoked.get_absolute_url()).text
    assert not Member.objects.filter(user=None).exists()


def test_the_private_link_resumes_on_another_device(guest, client):
    scenes.type_answer(guest, 1, "<b>gout</b>")
    assert "&lt;b&gt;gout&lt;/b&gt;</textarea>" in client.get(guest.resume_path, follow=True).text


def test_an_invitation_makes_an_account_but_never_takes_one_over(coordinator, client):
    first, second = (scenes.invite(coordinator, for_guests=False, single_use=True) for _ in range(2))
    assert "Aspirin for migraine" in client.post(first.get_absolute_url(), ACCOUNT, follow=True).text
    assert (
        "already an account" in Client().post(second.get_absolute_url(), ACCOUNT | {"password": "x y z 123 456"}).text
    )
    assert User.objects.get(name="Ann").check_password(scenes.PASSWORD)


def test_someone_who_has_seen_answers_can_neither_give_nor_change_their_own(coordinator, voters):
    both = scenes.join(coordinator, Role.ADJUDICATOR, scenes.join(coordinator, user=scenes.account("bea")).user)
    consensus = reverse("consensus", args=[coordinator.study_id])
    assert scenes.browser_of(both).get(consensus).status_code == 403
    scenes.submit(both, "aspirin", "cancer")
    for member in (both, coordinator):
        assert scenes.browser_of(member).get(consensus).status_code == 200
    with pytest.raises(InputError, match="seen other people's answers"):
        scenes.type_answer(both, 1, "migraine")
    with pytest.raises(InputError, match="seen other people's answers"):
        scenes.join(coordinator, user=coordinator.user)


def test_a_log_never_holds_a_private_link(guest):
    record = logging.makeLogRecord({"msg": "Forbidden: %s", "args": (guest.resume_path,)})
    WithoutPrivateLinks().filter(record)
    assert record.getMessage() == "Forbidden: /resume/…/"
