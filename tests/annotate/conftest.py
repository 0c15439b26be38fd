import pytest
from django.core.cache import cache
from django.urls import reverse

from tests.annotate import scenes


@pytest.fixture(autouse=True)
def _fresh_site(db, monkeypatch):
    cache.clear()
    # The pause lets other connections write, and these tests have none.
    monkeypatch.setattr("annotate.jobs.attempts._PAUSE_SECONDS", 0)


@pytest.fixture
def coordinator():
    """The coordinator of a study of two titles."""
    me = scenes.new_study(scenes.account("cora"))
    scenes.add_texts(me, "\n".join(scenes.TITLES))
    return me


@pytest.fixture
def guest(coordinator):
    return scenes.join(coordinator)


@pytest.fixture
def voters(coordinator):
    answers = [
        ("aspirin\nmigraine", "heart attack\nbreast cancer"),
        ("the aspirin.\nmigraine", "myocardial infarction\nbreast cancer"),
        ("aspirin\nheadache", "cancer"),
    ]
    return [scenes.submit(scenes.join(coordinator), *typed) for typed in answers]


@pytest.fixture
def visit(coordinator):
    client = scenes.browser_of(coordinator)

    def request(route, *arguments, post=None):
        url = reverse(route, args=[coordinator.study_id, *arguments])
        response = client.get(url) if post is None else client.post(url, post)
        scenes.work()
        return scenes.text_of(response)

    return request
