import os
from pathlib import Path

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.browser.pages import DESKTOP, PHONE, press, sign_in_as
from tests.browser.test_every_page import RULES
from tests.live.people import Guest

TITLES = "Aspirin for migraine in diabetes\nAsthma and COPD management in Spain"
TYPED = (
    "- the asprin\ndiabetis\ngout, flu\nheadache\nnone",
    "asthma and COPD management\ngout, flu\nSpain as location",
)


@pytest.fixture
def study(admin):
    study = admin.start_study(TITLES)
    link = admin.invite()
    Guest(admin.site, link).submit(*TYPED)
    Guest(admin.site, link).submit("aspirin\ndiabetis\nmigraine", "gout, flu")
    admin.wait()
    return study


def test_changes_are_reviewed_and_undone_by_keyboard_faster_than_the_replies_come(admin, study, new_page):
    sign_in_as(page := new_page(), admin)
    page.goto(f"{study}cleaning/")
    rows, state = page.locator("#review > li"), page.locator("#cleaning-state")
    expect(rows.locator(".boxed")).to_have_text(["gout, flu", "diabetis", "asthma and COPD management"])
    expect(rows.first).to_be_focused()
    page.keyboard.type("aru")
    expect(state).to_have_text("2 proposals to review.")
    expect(rows.nth(1).get_by_role("button", name="Refuse")).to_be_visible()
    expect(rows.locator(".badge")).to_have_text(["Accepted"])
    page.wait_for_function("() => !document.querySelector('.htmx-request, .htmx-settling')")
    page.keyboard.type("ae")
    page.keyboard.press("Shift+Enter")
    page.keyboard.type("care\n")
    expect(rows.locator(".badge")).to_have_text(["Accepted", "Accepted", "Reworded"])
    expect(rows.last.locator(".chip")).to_have_text(["asthma management", "COPD management", "care"])
    expect(state).to_have_text("No proposal is open.")


def test_more_rows_arrive_as_the_cleaner_nears_the_end(admin, new_page):
    study = admin.start_study("Gout")
    Guest(admin.site, admin.invite()).submit("\n".join(f"the x{number}" for number in range(30)))
    admin.wait()
    sign_in_as(page := new_page(), admin)
    page.goto(f"{study}cleaning/")
    expect(page.locator("#review > li").first).to_be_focused()
    page.keyboard.type("j" * 22)
    expect(page.locator("#review .boxed")).to_have_count(30)
    page.keyboard.type("j" * 7 + "r")
    expect(page.locator("#review > li").last).to_contain_text("Refused")


@pytest.mark.parametrize(("viewport", "scheme"), [(DESKTOP, "light"), (PHONE, "dark")], ids=["desktop", "phone"])
def test_phrases_are_edited_and_merged_on_pages_without_an_accessibility_fault(
    admin, study, new_page, viewport, scheme
):
    sign_in_as(page := new_page(viewport=viewport, color_scheme=scheme), admin)

    def look(name):
        page.wait_for_function("() => !document.querySelector('.htmx-request, .htmx-settling')")
        assert [(v["id"], v["nodes"][0]["html"]) for v in Axe().run(page, options=RULES).response["violations"]] == []
        assert not page.evaluate("document.documentElement.scrollWidth > innerWidth")
        if folder := os.environ.get("GOLDSMITH_SCREENSHOTS"):
            page.screenshot(path=Path(folder) / f"{viewport['width']}-cleaning-{name}.png", full_page=True)

    page.goto(f"{study}cleaning/")
    press(page, "Accept")
    expect(page.get_by_text("Accepted")).to_be_visible()
    page.get_by_text("Reword", exact=True).last.click()
    look("proposals")
    press(page, "Edit and merge")
    card = page.locator("#item-1")
    card.get_by_text("Merge two phrasings").click()
    card.locator("select[name=phrase]").select_option("headache")
    card.locator("select[name=wording]").select_option("migraine")
    press(page, "Merge throughout the study")
    expect(card.locator("li", has_text="Merged by").first).to_contain_text("migraine 2 of 2")
    page.get_by_label("Edit Spain").click()
    page.keyboard.type(", EU\n")
    expect(page.locator("#item-2 strong").last).to_have_text("Spain, EU")
    page.get_by_label("Edit aspirin").click()
    card.get_by_text("Merge two phrasings").click()
    look("items")
    card.get_by_role("button", name="Undo").click()
    expect(card.get_by_label("Edit headache")).to_be_visible()
    press(page, "Rules")
    page.get_by_label("A second person confirms").check()
    look("rules")
    press(page, "Save")
    press(page, "Decided")
    expect(page.get_by_text("not yet confirmed")).to_have_count(2)
    look("decided")
