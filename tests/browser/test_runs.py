from playwright.sync_api import expect

from tests.browser.pages import press, sign_in_as
from tests.builders import VOCABULARY


def test_a_coordinator_tries_settings_runs_them_and_asks_why(admin, new_page):
    admin.start_study("Aspirin for migraine\nMI after breast cancer")
    admin.add_vocabulary("v.csv", VOCABULARY.encode())
    sign_in_as(page := new_page(), admin)
    page.goto(f"{admin.study}runs/")
    press(page, "Settings of dictionary")
    page.get_by_label("Threshold").fill("0.6")
    page.get_by_label("Any sentence").fill("MI or migraine")
    page.keyboard.press("Enter")
    expect(page.locator("#trial mark")).to_have_text(["migraine"])
    expect(page.locator("#trial .found").first).to_contain_text("held back: below the threshold")

    press(page, "Run on 2 items")
    press(page, "Run 1: dictionary")
    expect(page.locator("mark")).to_have_text(["Aspirin", "migraine", "breast cancer"])
    page.get_by_label("Any sentence").fill("heart attacks")
    press(page, "Find concepts")
    expect(page.locator("#trial .candidates")).to_contain_text("Myocardial infarction")
    page.get_by_role("link", name="breast cancer").click()
    expect(page.locator(".phrase:has(:target) .badge")).to_have_text(["chosen", "outranked"])
