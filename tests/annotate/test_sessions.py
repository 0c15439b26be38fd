from datetime import timedelta

import pytest
from django.contrib.sessions.models import Session
from django.urls import reverse
from django.utils import timezone

from annotate.models import User
from tests.annotate.scenes import account, browser_of, join


@pytest.mark.parametrize(
    "end",
    [
        lambda: Session.objects.update(expire_date=timezone.now() - timedelta(seconds=1)),
        lambda: User.objects.update(is_active=False),
    ],
    ids=["expired", "deactivated"],
)
def test_a_sign_in_ends_at_once(coordinator, end):
    annotator = join(coordinator, user=account("ada"))
    client, survey = browser_of(annotator), reverse("survey", args=[annotator.pk])
    assert client.get(survey).status_code == 200
    end()
    assert client.get(survey).status_code == 403


@pytest.mark.parametrize("key", ["a" * 32, "with a \0 in it", "é" * 32])
def test_a_key_that_the_browser_made_up_opens_nothing_and_is_not_kept(client, guest, key):
    client.cookies["goldsmith_session"] = key
    assert client.get(reverse("survey", args=[guest.pk])).status_code == 403
    client.get(guest.resume_path)
    assert Session.objects.get().session_key == client.cookies["goldsmith_session"].value != key
