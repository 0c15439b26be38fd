import pytest
from django.urls import reverse

from annotate.actions.studies import set_round_closed
from annotate.models import Revision, Study
from tests.annotate import scenes


@pytest.fixture
def put(guest):
    client = scenes.browser_of(guest)

    def send(typed, *, writer="tab 1", sequence=1, base=0, position=1, **more):
        body = {"typed": typed, "writer": writer, "sequence": sequence, "base": base, **more}
        response = client.put(reverse("save_answer", args=[guest.pk, position]), body, "application/json")
        return response.status_code, response.json().get("typed", response.json().get("detail"))

    return send


def history():
    return list(Revision.objects.order_by("pk").values_list("typed", flat=True))


def test_saves_append_exactly_what_was_typed(put):
    assert put(" gout\r\n") == (200, " gout\r\n")
    assert put("𝛼 gout", sequence=2, base=1) == (200, "𝛼 gout")
    assert history() == [" gout\r\n", "𝛼 gout"]


def test_a_save_that_arrives_late_or_twice_changes_nothing(put):
    put("gout", sequence=2)
    assert put("go", sequence=1) == put("gout", sequence=2) == (200, "gout")
    assert history() == ["gout"]


def test_a_page_that_missed_its_last_reply_raises_no_false_conflict(put):
    put("go")
    assert put("gout", sequence=2, base=0) == (200, "gout")


def test_a_stale_tab_is_told_and_overwrites_nothing(put):
    put("gout")
    assert put("asthma", writer="tab 2") == (409, "gout")
    assert put("gout\nasthma", writer="tab 2", sequence=2, base=1) == (200, "gout\nasthma")
    assert put("gout, acute", sequence=2, base=1) == (409, "gout\nasthma")
    assert history() == ["gout", "gout\nasthma"]


def test_active_time_is_counted_once_however_often_it_is_sent(put, guest):
    put("g", active_ms=1000)
    put("g", active_ms=1000)
    put("go", sequence=2, active_ms=2500)
    put("gout", writer="tab 2", base=2, active_ms=500)
    assert guest.answers.get().active_ms == 3000


@pytest.mark.parametrize(
    ("typed", "limit"), [("x" * 1001, "1,000 characters"), ("x\n" * 20_001, "20,000 concepts")], ids=["long", "many"]
)
def test_a_save_past_a_limit_names_it(put, typed, limit):
    status, message = put(typed)
    assert (status, limit in message, history()) == (400, True, [])


def test_a_closed_survey_takes_no_saves_until_it_is_opened_again(put, coordinator):
    set_round_closed(by=coordinator, closed=True)
    assert put("gout") == (400, "This survey is closed, so answers can no longer be changed.")
    set_round_closed(by=coordinator, closed=False)
    assert put("gout") == (200, "gout")


def submitted(guest):
    response = scenes.browser_of(guest).post(reverse("submit", args=[guest.pk]), follow=True)
    scenes.work()
    return scenes.text_of(response)


@pytest.mark.parametrize("second", [{"typed": " ,\n"}, {"typed": "", "nothing_here": True}])
def test_every_title_needs_a_concept(put, guest, second):
    put("gout")
    put(position=2, **second)
    assert "1 title still needs an answer." in submitted(guest)
    assert scenes.gold(guest) == []


def test_nothing_here_is_an_answer_where_the_study_allows_it(put, guest):
    Study.objects.update(allows_nothing=True)
    put("gout")
    put("", position=2, nothing_here=True)
    assert "Thank you" in submitted(guest)
    assert scenes.gold(guest) == [["gout"], []]


def test_a_change_after_submitting_votes_only_once_it_is_submitted_too(guest):
    scenes.submit(guest, "goot", "asthma")
    scenes.type_answer(guest, 1, "gout")
    scenes.work()
    assert scenes.gold(guest) == [["goot"], ["asthma"]]
    submitted(guest)
    assert scenes.gold(guest) == [["gout"], ["asthma"]]


def test_a_save_costs_the_same_few_queries(put, django_assert_max_num_queries):
    put("g")
    with django_assert_max_num_queries(10):
        put("gout", sequence=2, base=1)
