import re
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from tests.browser.pages import PHONE, press

TITLES = "😀 TNF-𝛼 in <b>chronic</b> migraine: a pilot\nBreast and ovarian cancer\n"


@pytest.fixture
def begin(admin, new_page):
    def begin_survey(titles=TITLES, **settings):
        admin.start_study(titles, **settings)
        page = new_page(viewport=PHONE, has_touch=True)
        page.clock.install()
        page.goto(admin.invite())
        press(page, "Begin")
        return survey_on(page)

    return begin_survey


def survey_on(page, url=None):
    if url:
        page.goto(url)
    expect(page.locator("#answered")).to_contain_text("answered")
    return SimpleNamespace(
        page=page,
        box=page.locator("textarea").first,
        status=page.locator("#save-status"),
        link=page.get_by_label("Your private link").input_value(),
    )


def type_and_save(survey, text):
    survey.box.fill(text)
    expect(survey.status).to_have_text("All changes saved")


def stored(survey, new_page):
    """What another device sees."""
    return survey_on(new_page(), survey.link).box.input_value()


def test_tapped_words_become_concepts(begin, new_page):
    survey = begin()
    for word in ("TNF-𝛼", "in", "in", "migraine", "a", "pilot"):
        survey.page.locator(".word").get_by_text(word, exact=True).tap()
        survey.page.wait_for_timeout(550 if word == "in" else 0)
    expect(survey.status).to_have_text("All changes saved")
    assert stored(survey, new_page) == "TNF-𝛼\nmigraine\na pilot\n"


def test_submitting_leads_to_the_title_that_still_needs_an_answer(begin):
    survey = begin(allows_nothing="on")
    survey.box.fill("migraine")
    press(survey.page, "Submit")
    expect(survey.page.locator("textarea").last).to_be_focused()
    expect(survey.page.get_by_text("This title needs at least one concept")).to_have_count(1)
    survey.page.get_by_label("Nothing here").last.check()
    press(survey.page, "Submit")
    expect(survey.page.get_by_role("heading", name="Thank you")).to_be_visible()


def test_a_second_tab_never_erases_the_first(begin, new_page):
    first = begin()
    second = survey_on(first.page.context.new_page(), first.page.url)
    type_and_save(first, "migraine")
    second.box.fill("TNF")
    expect(second.status).to_contain_text("changed elsewhere")
    assert stored(first, new_page) == "migraine"
    press(second.page, "Keep both")
    expect(second.status).to_have_text("All changes saved")
    assert stored(first, new_page) == "migraine\nTNF"


def test_going_back_and_editing_raises_no_false_conflict(begin, admin, new_page):
    survey = begin()
    type_and_save(survey, "migraine")
    survey.page.goto(admin.site.url)
    survey.page.go_back()
    expect(survey.box).to_have_value("migraine")
    type_and_save(survey_on(survey.page), "chronic migraine")
    assert stored(survey, new_page) == "chronic migraine"


def test_text_typed_offline_outlives_its_tab(begin, new_page):
    survey = begin()
    context, url = survey.page.context, survey.page.url
    context.set_offline(True)
    survey.box.fill("migraine")
    expect(survey.status).to_contain_text("no connection")
    context.route("**/api/**", lambda route: route.abort())
    survey.page.close()
    context.set_offline(False)
    context.unroute("**/api/**")
    again = survey_on(context.new_page(), url)
    expect(again.box).to_have_value("migraine")
    expect(again.status).to_have_text("All changes saved")
    assert stored(again, new_page) == "migraine"


def test_text_typed_after_the_sign_in_expired_is_saved_on_return(begin, new_page):
    survey = begin()
    survey.page.context.clear_cookies()
    survey.box.fill("migraine")
    expect(survey.status).to_contain_text("signed out")
    survey.page.context.new_page().goto(survey.link)
    expect(survey.status).to_have_text("All changes saved")
    assert stored(survey, new_page) == "migraine"


def test_text_typed_while_the_server_is_dead_is_saved_when_it_returns(begin, admin, new_page):
    survey = begin()
    type_and_save(survey, "migraine")
    admin.site.programs[-1].kill()
    survey.box.fill("migraine\nTNF")
    expect(survey.status).to_contain_text("no connection")
    admin.site.serve()
    expect(survey.status).to_have_text("All changes saved")
    assert stored(survey, new_page) == "migraine\nTNF"


def test_an_idle_hour_is_not_active_time(begin, admin):
    survey = begin()
    survey.page.clock.fast_forward("00:30")
    type_and_save(survey, "migraine")
    survey.page.clock.fast_forward("01:00:00")
    type_and_save(survey, "migraine\nTNF")
    assert 30 <= int(re.search(r"· (\d+) s active", admin.get(f"{admin.study}people/"))[1]) < 60


def test_a_long_survey_is_sent_back_to_the_page_with_the_gap(begin):
    survey = begin("".join(f"Title {number}\n" for number in range(101)))
    press(survey.page, "Next")
    type_and_save(survey_on(survey.page), "last")
    press(survey.page, "Submit")
    expect(survey.page.get_by_text("100 titles still need an answer.")).to_be_visible()
    expect(survey.page.locator("#title-1 textarea")).to_be_focused()
